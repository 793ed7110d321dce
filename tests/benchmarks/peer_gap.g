# The degree and tendency of argmax on the orbit of (1, ..., 9), two outcomes against seven.
# The group acts on the numbered orbit; the images of X are the orbit of a set; the degree is a packing of those in Y.
d := 9;;
G := SymmetricGroup(d);;
points := Set(Orbit(G, [1 .. d], Permuted));;
H := Action(G, points, Permuted);;
forA := Filtered([1 .. Length(points)], i -> Position(points[i], d) <= 2);;
forB := Difference([1 .. Length(points)], forA);;
images := Filtered(Orbit(H, forA, OnSets), image -> IsSubset(forB, image));;
bits := List(images, image -> BlistList([1 .. Length(points)], image));;
apart := List(bits, x -> Filtered([1 .. Length(bits)], j -> SizeBlist(IntersectionBlist(x, bits[j])) = 0));;
Pack := function(left)
    local best, i;
    best := 0;
    for i in left do
        best := Maximum(best, 1 + Pack(Filtered(Intersection(left, apart[i]), j -> j > i)));
    od;
    return best;
end;;
Print("{\"degree\": \"", Pack([1 .. Length(images)]), "\", \"tendency\": \"", Length(forB) / Length(forA), "\"}\n");
QUIT;

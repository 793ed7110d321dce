import Problem

/-!
# Finite orbits

Checkers that list the orbit of a rational point. They prove claims on a finite Θ, and refute claims on
any Θ from one orbit. They serve every `Rule`, and their conclusions hold over every ordered field.
-/

set_option autoImplicit false

namespace ExactRetarget

variable {K : Type} [OrderedField K] {d : Nat}

def Point.toList (p : Point Rat d) : List Rat := (List.finRange d).map p

def Point.hash (p : Point Rat d) : Nat :=
  (List.finRange d).foldr (fun i h => Nat.add (p i).num.natAbs (Nat.mul 31 h)) 0

/-- Comparing hashes first only saves time. -/
instance : BEq (Point Rat d) := ⟨fun p q => Nat.beq p.hash q.hash && p.toList == q.toList⟩

instance : LawfulBEq (Point Rat d) where
  rfl := Bool.and_eq_true_iff.2 ⟨Nat.beq_refl _, beq_self_eq_true _⟩
  eq_of_beq h := funext fun i =>
    List.map_inj_left.1 (eq_of_beq (Bool.and_eq_true_iff.1 h).2) i (List.mem_finRange i)

/-- `f n`, with `n` evaluated first, so that the kernel can reuse the result for an equal `n`. -/
def memo {α : Type} (f : Nat → α) : Nat → α
  | 0 => f 0
  | n + 1 => f (n + 1)

@[simp] theorem memo_eq {α : Type} (f : Nat → α) (n : Nat) : memo f n = f n := by cases n <;> rfl

/-- The same point. The kernel computes its coordinates once, however often they are read. -/
def Point.stored (p : Point Rat d) : Point Rat d := fun i => memo (p.toList.getD · 0) i

@[simp] theorem Point.stored_eq (p : Point Rat d) : p.stored = p := by
  have same (f : Fin d → Rat) (i : Fin d) : ((List.finRange d).map f).getD i 0 = f i := by simp
  exact funext fun i => (memo_eq ..).trans (same p i)

def rowScore : Side → Option (List Rat × Rat × Rat) → Rat
  | .A, some (_, a, _) => a
  | .B, some (_, _, b) => b
  | _, none => 0

open Classical in
/-- A rule given as rows `(θ, f(A|θ), f(B|θ))`. It scores 0 elsewhere. -/
noncomputable def Rule.table (rows : List (List Rat × Rat × Rat)) : Rule where
  f side θ := rowScore side (rows.find? fun row => (Point.ofList row.1).embed = θ)
  compute side p := rowScore side (rows.find? fun row => Point.ofList row.1 == p)
  f_embed _ _ := by congr 2; funext row; rw [Bool.eq_iff_iff]; simp

/-- The members of a list, each once. -/
def distinctOf {α : Type} [BEq α] (items : List α) : List α := items.foldr List.insert []

theorem lists_distinctOf {α : Type} [BEq α] [LawfulBEq α] (items : List α) :
    Lists (distinctOf items) (· ∈ items) := by
  induction items with
  | nil => simp [Lists, distinctOf]
  | cons a items ih =>
    show Lists ((distinctOf items).insert a) _
    by_cases h : a ∈ distinctOf items <;> simp only [List.insert_of_mem, List.insert_of_not_mem, h,
      not_false_eq_true] <;> grind [Lists]

/-! ## Listing the group -/

def Perm.same (φ ψ : Perm d) : Bool :=
  (List.finRange d).map (φ.to · |>.val) == (List.finRange d).map (ψ.to · |>.val)

theorem Perm.eq_of_same {φ ψ : Perm d} (h : φ.same ψ) : φ = ψ :=
  ext fun i => Fin.ext (List.map_inj_left.1 (eq_of_beq h) i (List.mem_finRange i))

/-- Multiplies the `queue` by the `moves` until nothing new appears, or else `fuel` runs out. -/
def saturate (moves : List (Perm d)) : (fuel : Nat) → (queue found : List (Perm d)) → Option (List (Perm d))
  | _, [], found => some found
  | 0, _, _ => none
  | fuel + 1, φ :: queue, found =>
    if found.any φ.same then saturate moves fuel queue found
    else saturate moves fuel (queue ++ moves.map (· * φ)) (φ :: found)

theorem saturate_sound {moves queue found result : List (Perm d)} {fuel : Nat} {G : Group}
    (h : saturate moves fuel queue found = some result) (inGroup : ∀ φ ∈ moves, G.Has φ)
    (known : ∀ φ, φ ∈ queue ∨ φ ∈ found → G.Has φ)
    (closed : ∀ φ ∈ found, ∀ g ∈ moves, g * φ ∈ queue ∨ g * φ ∈ found) :
    (∀ φ, φ ∈ queue ∨ φ ∈ found → φ ∈ result) ∧ ∀ φ ∈ result, G.Has φ ∧ ∀ g ∈ moves, g * φ ∈ result := by
  fun_induction saturate moves fuel queue found with
  | case1 =>
    cases h
    simp only [List.not_mem_nil, false_or] at *
    exact ⟨fun _ => id, fun φ hφ => ⟨known φ hφ, closed φ hφ⟩⟩
  | case2 => contradiction
  | case3 fuel φ queue found old ih =>
    obtain ⟨_, mem, same⟩ := List.any_eq_true.1 old
    obtain rfl := Perm.eq_of_same same
    have seen (ψ) : ψ ∈ φ :: queue ∨ ψ ∈ found ↔ ψ ∈ queue ∨ ψ ∈ found := by
      by_cases eq : ψ = φ <;> simp [eq, mem]
    simp only [seen] at known closed ⊢
    exact ih h known closed
  | case4 fuel φ queue found _ ih =>
    have seen (ψ) : ψ ∈ queue ++ moves.map (· * φ) ∨ ψ ∈ φ :: found ↔
        (ψ ∈ φ :: queue ∨ ψ ∈ found) ∨ ∃ g ∈ moves, g * φ = ψ := by
      simp only [List.mem_append, List.mem_cons, List.mem_map, or_assoc, or_comm, or_left_comm]
    simp only [seen] at ih
    refine (ih h ?_ ?_).imp_left fun all ψ hψ => all ψ (.inl hψ)
    · rintro ψ (old | ⟨g, hg, rfl⟩)
      · exact known ψ old
      · exact (inGroup g hg).mul (known φ (by simp))
    · exact List.forall_mem_cons.2 ⟨fun g hg => .inr ⟨g, hg, rfl⟩, fun ψ hψ g hg => .inl (closed ψ hψ g hg)⟩

/-- The members of the group, unless it is too large to list. -/
def Group.elements (d : Nat) : Group → Option (List (Perm d))
  | all => some (Perm.all d)
  | generated generators =>
    saturate (generators.map .ofCycles ++ generators.map fun g => (Perm.ofCycles g)⁻¹) 100000 [1] []

theorem Group.mem_elements {G : Group} {elements : List (Perm d)} (h : G.elements d = some elements)
    (φ : Perm d) : φ ∈ elements ↔ G.Has φ := by
  cases G with
  | all => cases h; exact iff_of_true φ.mem_all trivial
  | generated generators =>
    have ⟨one, closed⟩ := saturate_sound (G := generated generators) h
      (by
        simp only [List.mem_append, List.mem_map]
        rintro _ (⟨_, mem, rfl⟩ | ⟨_, mem, rfl⟩)
        · exact Generated.generator mem
        · exact (Generated.generator mem).inv)
      (by simp [has_one]) (by simp)
    refine ⟨fun mem => (closed φ mem).1, fun has => ?_⟩
    suffices ∀ ψ ∈ elements, φ * ψ ∈ elements ∧ φ⁻¹ * ψ ∈ elements from (this 1 (one 1 (by simp))).1
    induction has with
    | generator mem =>
      exact fun ψ hψ => ⟨(closed ψ hψ).2 _ (List.mem_append_left _ (List.mem_map_of_mem mem)),
        (closed ψ hψ).2 _ (List.mem_append_right _ (List.mem_map.2 ⟨_, mem, rfl⟩))⟩
    | one => exact fun _ hψ => ⟨hψ, hψ⟩
    | mul _ _ first second => exact fun ψ hψ => ⟨(first _ (second ψ hψ).1).1, (second _ (first ψ hψ).2).2⟩
    | inv _ ih => exact fun ψ hψ => (ih ψ hψ).symm

/-! ## Listing an orbit -/

/-- Lists the group and runs a test. -/
def Problem.listing (P : Problem) (test : List (Perm P.d) → Bool) : Bool := (P.group.elements P.d).any test

namespace Problem

variable (P : Problem) (elements : List (Perm P.d))

def orbit (p : Point Rat P.d) : List (Point Rat P.d) := distinctOf (elements.map fun φ => (φ • p).stored)

/-- Tests that a rational point is in Θ. -/
def inside (p : Point Rat P.d) : Bool :=
  (match P.space.extent with
    | .everything => true
    | .orbit seed => (P.orbit elements (.ofList seed)).contains p
    | .grid values => (List.finRange P.d).all fun i => values.contains (p i)
    | .points points => points.any (Point.ofList · == p)) &&
  (List.finRange P.d).all (fun i => P.space.each.holds (K := Rat) (d := 1) fun _ => p i) &&
  P.space.where.holds p &&
  (!P.space.distinct || (List.finRange P.d).all fun i => (List.finRange P.d).all fun j => p i ≠ p j || i = j)

def winsA (p : Point Rat P.d) : Bool := P.inside elements p && P.rule.compute .B p < P.rule.compute .A p
def winsB (p : Point Rat P.d) : Bool := P.inside elements p && P.rule.compute .A p < P.rule.compute .B p

def listX (p : Point Rat P.d) : List (Point Rat P.d) := (P.orbit elements p).filter (P.winsA elements)
def listY (p : Point Rat P.d) : List (Point Rat P.d) := (P.orbit elements p).filter (P.winsB elements)

/-- The list is exactly the group. -/
def IsGroup : Prop := ∀ φ, φ ∈ elements ↔ P.group.Has φ

variable {P} {elements}

theorem listing_sound {test : List (Perm P.d) → Bool} (h : P.listing test) :
    ∃ elements, P.IsGroup elements ∧ test elements :=
  have ⟨elements, found, passed⟩ := (Option.any_eq_true ..).1 h
  ⟨elements, Group.mem_elements found, passed⟩

section
variable (group : P.IsGroup elements)
include group

theorem mem_orbit {p q : Point Rat P.d} :
    q ∈ P.orbit elements p ↔ ∃ φ : Perm P.d, P.group.Has φ ∧ q = φ • p := by
  simp only [orbit, (lists_distinctOf _).2, List.mem_map, Point.stored_eq, group _, eq_comm]

theorem reaches_iff {p : Point Rat P.d} {θ : Point K P.d} :
    (P.over K).Reaches p.embed θ ↔ ∃ q ∈ P.orbit elements p, q.embed = θ := by
  simp only [mem_orbit group]
  exact ⟨fun ⟨φ, hφ, eq⟩ => ⟨_, ⟨φ, hφ, rfl⟩, eq.symm⟩,
    fun ⟨_, ⟨φ, hφ, eq⟩, h⟩ => ⟨φ, hφ, by rw [← h, eq]; rfl⟩⟩

theorem inside_iff (p : Point Rat P.d) : P.inside elements p ↔ (P.over K).Θ p.embed := by
  have each (i) : P.space.each.holds (K := K) (d := 1) (fun _ => p.embed i) = _ :=
    P.space.each.holds_embed (d := 1) fun _ => p i
  have parts : (P.over K).Θ p.embed ↔ _ ∧ _ ∧ _ ∧ _ :=
    ⟨fun h => ⟨h.extent, h.each, h.where, h.distinct⟩, fun ⟨a, b, c, e⟩ => ⟨a, b, c, e⟩⟩
  simp only [parts, inside, Bool.and_eq_true, and_assoc, each, Formula.holds_embed]
  refine and_congr ?_ (and_congr (by simp) (and_congr Iff.rfl ?_))
  · cases P.space.extent with
    | everything => simp [Extent.Has]
    | orbit => simp [Extent.Has, mem_orbit group, ← Point.embed_smul]
    | grid => simp [Extent.Has, Point.embed]
    | points => simp [Extent.Has, eq_comm (a := p)]
  · cases P.space.distinct <;> simp [Point.embed, Decidable.imp_iff_not_or]

theorem winsA_iff (p : Point Rat P.d) : P.winsA elements p ↔ (P.over K).AWins p.embed := by
  simp only [winsA, Bool.and_eq_true, inside_iff (K := K) group, Setting.AWins, decide_eq_true_eq]
  simp only [over, Rule.f_embed]

theorem winsB_iff (p : Point Rat P.d) : P.winsB elements p ↔ (P.over K).BWins p.embed := by
  simp only [winsB, Bool.and_eq_true, inside_iff (K := K) group, Setting.BWins, decide_eq_true_eq]
  simp only [over, Rule.f_embed]

theorem lists_filter {test : Point Rat P.d → Bool} {Q : Point K P.d → Prop} (h : ∀ q, test q ↔ Q q.embed)
    (p : Point Rat P.d) :
    Lists (((P.orbit elements p).filter test).map Point.embed)
      fun θ => (P.over K).Reaches p.embed θ ∧ Q θ := by
  refine ⟨List.pairwise_map.2 (((lists_distinctOf _).1.filter _).imp (by simp)), fun θ => ?_⟩
  simp only [reaches_iff group, List.mem_map, List.mem_filter, h]
  grind

theorem lists_X (p : Point Rat P.d) : Lists ((P.listX elements p).map Point.embed) ((P.over K).X p.embed) :=
  lists_filter group (winsA_iff group) p

theorem lists_Y (p : Point Rat P.d) : Lists ((P.listY elements p).map Point.embed) ((P.over K).Y p.embed) :=
  lists_filter group (winsB_iff group) p

end

end Problem

omit [OrderedField K] in
theorem Setting.same_orbit {V : Type} [LT V] {S : Setting K V d} {θ η : Point K d} (h : S.Reaches θ η) :
    S.X η = S.X θ ∧ S.Y η = S.Y θ := by
  have : S.Reaches η = S.Reaches θ := funext fun _ => propext ⟨h.trans, h.symm.trans⟩
  delta X Y
  simp only [this, and_self]

theorem Lists.length_eq {α : Type} {xs ys : List α} {Q : α → Prop} (hx : Lists xs Q) (hy : Lists ys Q) :
    xs.length = ys.length :=
  ((List.perm_ext_iff_of_nodup hx.1 hy.1).2 fun a => (hx.2 a).trans (hy.2 a).symm).length_eq

/-! ## Proofs on a finite Θ -/

/-- Every list of `n` of the values. -/
def tuples (values : List Rat) : Nat → List (List Rat)
  | 0 => [[]]
  | n + 1 => values.flatMap fun v => (tuples values n).map (v :: ·)

theorem exists_tuple {values : List Rat} {θ : Point K d} (h : ∀ i, ∃ v ∈ values, θ i = embed v) :
    ∃ p ∈ tuples values d, (Point.ofList p).embed = θ := by
  induction d with
  | zero => exact ⟨[], by simp [tuples], funext fun i => i.elim0⟩
  | succ d ih =>
    obtain ⟨v, hv, first⟩ := h 0
    obtain ⟨p, hp, rest⟩ := ih (θ := fun i => θ i.succ) fun i => h i.succ
    exact ⟨v :: p, List.mem_flatMap.2 ⟨v, hv, List.mem_map_of_mem hp⟩,
      funext (Fin.cases first.symm (congrFun rest))⟩

namespace Problem

variable (P : Problem) (elements : List (Perm P.d))

/-- Θ is finite, and every point of the extent that it is cut from passes the test. -/
def everyPoint (test : Point Rat P.d → Bool) : Bool :=
  match P.space.extent with
  | .everything => false
  | .orbit seed => (P.orbit elements (.ofList seed)).all test
  | .grid values => (tuples values P.d).all fun p => test (.ofList p)
  | .points points => points.all fun p => test (.ofList p)

/-- Wherever A wins, the point lies in the orbit of a seed. Comparing sums first only saves time. -/
def covers (seeds : List (List Rat)) : Bool :=
  P.everyPoint elements fun p =>
    (seeds.any fun seed => p.toList.sum == (Point.ofList (d := P.d) seed).toList.sum &&
      (P.orbit elements (.ofList seed)).contains p) || !P.winsA elements p

/-- Items 1 to 3 of Definition 3.5, on the orbit of `p`. -/
def retargets (p : Point Rat P.d) (family : List (Perm P.d)) : Bool :=
  let images := family.map fun φ => (P.listX elements p).map (φ • ·)
  images.all (·.all (P.listY elements p).contains) &&
    images.Pairwise fun first second => first.all (!second.contains ·)

variable {P} {elements}

theorem everyPoint_sound (group : P.IsGroup elements) {test : Point Rat P.d → Bool}
    (check : P.everyPoint elements test) {θ : Point K P.d} (h : (P.over K).Θ θ) :
    ∃ p, test p ∧ p.embed = θ := by
  have inside := h.extent
  cases extent : P.space.extent <;> simp only [everyPoint, extent, List.all_eq_true] at check inside
  · contradiction
  · obtain ⟨p, mem, eq⟩ := (reaches_iff group).1 inside
    exact ⟨p, check p mem, eq⟩
  · obtain ⟨p, mem, eq⟩ := exists_tuple inside
    exact ⟨_, check p mem, eq⟩
  · obtain ⟨p, mem, eq⟩ := inside
    exact ⟨_, check p mem, eq.symm⟩

theorem covers_sound (group : P.IsGroup elements) {seeds : List (List Rat)} (check : P.covers elements seeds)
    {θ : Point K P.d} (wins : (P.over K).AWins θ) :
    ∃ seed ∈ seeds, (P.over K).Reaches (Point.ofList seed).embed θ := by
  obtain ⟨p, passed, rfl⟩ := everyPoint_sound group check wins.1
  simp only [(winsA_iff group p).2 wins, Bool.not_true, Bool.or_false, List.any_eq_true, Bool.and_eq_true,
    List.contains_iff_mem] at passed
  obtain ⟨seed, listed, _, mem⟩ := passed
  exact ⟨seed, listed, (reaches_iff group).2 ⟨p, mem, rfl⟩⟩

theorem retargets_sound (group : P.IsGroup elements) {p : Point Rat P.d} {family : List (Perm P.d)}
    (inGroup : ∀ φ ∈ family, P.group.Has φ) (check : P.retargets elements p family) :
    (P.over K).Retargets family ((P.over K).X p.embed) := by
  simp only [retargets, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.forall_mem_map,
    List.pairwise_map, List.contains_iff_mem] at check
  have listed {θ : Point K P.d} (h : (P.over K).X p.embed θ) := List.mem_map.1 (((lists_X group p).2 θ).2 h)
  refine ⟨inGroup, fun φ hφ θ hθ => ?_, check.2.imp fun {φ ψ} apart θ η hθ hη collide => ?_⟩
  · obtain ⟨q, hq, rfl⟩ := listed hθ
    exact (winsB_iff group _).1 (List.mem_filter.1 (check.1 φ hφ q hq)).2
  · obtain ⟨q, hq, rfl⟩ := listed hθ
    obtain ⟨r, hr, rfl⟩ := listed hη
    have : φ • q ∈ (P.listX elements p).map (ψ • ·) :=
      List.mem_map.2 ⟨r, hr, (Point.embed_inj (K := K)).1 collide.symm⟩
    simpa [List.contains_iff_mem.2 this, -List.contains_eq_mem] using apart q hq

variable (P)

/-- The witness is a point and a family for each orbit on which A ever wins. -/
def checkOrbits (witness : List (List Rat × List Element)) (n : Nat) : Bool :=
  P.listing fun elements => P.covers elements (witness.map (·.1)) &&
    witness.all fun orbit =>
      orbit.2.length = n && P.retargets elements (.ofList orbit.1) (orbit.2.map P.group.perm)

theorem retargetable_of_orbits (witness : List (List Rat × List Element)) (n : Nat)
    (check : P.checkOrbits witness n) : (P.over K).Retargetable n := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at check
  intro θ _
  by_cases some : ∃ η, (P.over K).X θ η
  · obtain ⟨η, reached, wins⟩ := some
    obtain ⟨_, listed, seeded⟩ := covers_sound group check.1 wins
    obtain ⟨orbit, mem, rfl⟩ := List.mem_map.1 listed
    rw [(Setting.same_orbit (seeded.trans reached.symm)).1]
    exact ⟨_, by simpa using (check.2 orbit mem).1,
      retargets_sound group (List.forall_mem_map.2 fun e _ => P.group.has_perm e) (check.2 orbit mem).2⟩
  · exact Setting.retargets_empty (by simpa using some) n

/-- The witness is a point of each orbit on which A ever wins. -/
def checkCounts (seeds : List (List Rat)) (n : Rat) : Bool :=
  P.listing fun elements => P.covers elements seeds &&
    seeds.all fun p => n * (P.listX elements (.ofList p)).length ≤ (P.listY elements (.ofList p)).length

theorem tendency_of_counts (seeds : List (List Rat)) (n : Rat) (check : P.checkCounts seeds n) :
    (P.over K).Tendency n := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at check
  intro θ _ xs ys hx hy
  match xs with
  | [] => simpa using Rat.natCast_nonneg
  | η :: _ =>
    obtain ⟨reached, wins⟩ := (hx.2 η).1 (by simp)
    obtain ⟨seed, mem, seeded⟩ := covers_sound group check.1 wins
    obtain ⟨sameX, sameY⟩ := Setting.same_orbit (seeded.trans reached.symm)
    rw [hx.length_eq (sameX ▸ lists_X group _), hy.length_eq (sameY ▸ lists_Y group _)]
    simpa using check.2 seed mem

theorem never_of_points (check : P.listing (P.covers · [])) (θ : Point K P.d) : ¬ (P.over K).AWins θ := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  exact fun wins => by simpa using covers_sound group check wins

def checkSimple (witness : Element) : Bool :=
  P.listing fun elements => P.everyPoint elements fun p =>
    (P.checkClosed || !P.inside elements p || elements.all fun φ => P.inside elements (φ • p)) &&
      (!P.winsA elements p || P.winsB elements ((P.group.perm witness : Perm P.d) • p))

theorem simple_of_points (witness : Element) (check : P.checkSimple witness) :
    (P.over K).SimplyRetargetable := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  refine ⟨fun φ θ hφ hθ => ?_, P.group.perm witness, P.group.has_perm _, fun θ wins => ?_⟩
  · by_cases closed : P.checkClosed
    · exact P.closed closed φ θ hφ hθ
    obtain ⟨p, passed, rfl⟩ := everyPoint_sound group check hθ
    simp [closed, (inside_iff group p).2 hθ] at passed
    exact (inside_iff group _).1 (passed.1 φ ((group φ).2 hφ))
  · obtain ⟨p, passed, rfl⟩ := everyPoint_sound group check wins.1
    simp [(winsA_iff group p).2 wins] at passed
    exact (winsB_iff group _).1 passed.2

end Problem

/-! ## Refutations -/

/-- Some `n` of the sets, which are the bits of numbers, are pairwise disjoint. -/
def packs : Nat → List Nat → Bool
  | 0, _ => true
  | n + 1, sets => go (packs n) n sets
where
  go (fewer : List Nat → Bool) (n : Nat) : List Nat → Bool
    | [] => false
    | s :: rest => n ≤ rest.length && (fewer (rest.filter (s &&& · = 0)) || go fewer n rest)

theorem packs_complete {chosen sets : List Nat} (listed : chosen ⊆ sets) (nonempty : ∀ s ∈ chosen, s ≠ 0)
    (apart : chosen.Pairwise (· &&& · = 0)) : packs chosen.length sets := by
  generalize size : chosen.length = n
  induction n generalizing chosen sets with
  | zero => rfl
  | succ n fewer =>
    have nodup : chosen.Nodup :=
      apart.imp_of_mem fun mem _ zero eq => nonempty _ mem (by simpa [eq] using zero)
    unfold packs
    induction sets with
    | nil => simp_all
    | cons s rest ih =>
      have room := nodup.length_le_of_subset listed
      simp only [packs.go, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq]
      refine ⟨by grind, ?_⟩
      by_cases used : s ∈ chosen
      · have first := apart.perm (List.perm_cons_erase used) fun h => by rwa [Nat.and_comm]
        obtain ⟨clear, apart⟩ := List.pairwise_cons.1 first
        refine .inl (fewer (fun t ht => ?_) (fun t ht => nonempty t (List.mem_of_mem_erase ht))
          apart (by grind))
        have ⟨ne, mem⟩ := nodup.mem_erase_iff.1 ht
        simpa [clear t ht, ne] using listed mem
      · exact .inr (ih (by grind))

/-- Where a point stands in a list, found by way of a hash table. -/
def position (points : List (Point Rat d)) (p : Point Rat d) : Nat :=
  ((memo (fun r => points.zipIdx.filter (·.1.hash % 17 = r)) (p.hash % 17)).lookup p).getD points.length

theorem position_spec {points : List (Point Rat d)} {p : Point Rat d} (h : p ∈ points) :
    points[position points p]? = some p := by
  rw [position, memo_eq]
  cases found : List.lookup p _ with
  | none =>
    obtain ⟨k, hk⟩ := List.getElem?_of_mem h
    simpa using List.lookup_eq_none_iff.1 found (p, k) (by simpa [List.mem_zipIdx_iff_getElem?] using hk)
  | some k =>
    obtain ⟨_, _, split, _⟩ := List.lookup_eq_some_iff.1 found
    have : (p, k) ∈ points.zipIdx := (List.mem_filter.1 (by rw [split]; simp)).1
    exact List.mem_zipIdx_iff_getElem?.1 this

/-- The set of positions, as the bits of a number. -/
def bits (positions : List Nat) : Nat := positions.foldr (2 ^ · ||| ·) 0

theorem testBit_bits (positions : List Nat) (k : Nat) : (bits positions).testBit k ↔ k ∈ positions := by
  induction positions <;> simp_all [bits, Nat.testBit_two_pow, eq_comm (a := k)]

namespace Problem

variable (P : Problem)

/-- `p` is in Θ, and on its orbit A wins somewhere and B wins at most `ratio` times as often. -/
def checkFewWins (p : List Rat) (ratio : Rat) : Bool :=
  P.listing fun elements => P.inside elements (.ofList p) && 0 < (P.listX elements (.ofList p)).length &&
    (P.listY elements (.ofList p)).length ≤ ratio * (P.listX elements (.ofList p)).length

theorem not_tendency (p : List Rat) (ratio : Rat) (check : P.checkFewWins p ratio) (n : Rat)
    (above : ratio < n) : ¬ (P.over K).Tendency n := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  simp only [Bool.and_eq_true, decide_eq_true_eq] at check
  obtain ⟨⟨inside, wins⟩, few⟩ := check
  have less := Std.lt_of_le_of_lt few (Rat.mul_lt_mul_of_pos_right above (Rat.natCast_pos.2 wins))
  refine fun tendency => Rat.not_le.2 less ?_
  simpa using tendency _ ((inside_iff group _).1 inside) _ _ (lists_X group _) (lists_Y group _)

/-- `p` is in Θ, A wins somewhere on its orbit, and no `n` images of X inside Y are pairwise disjoint. -/
def checkNoPacking (p : List Rat) (n : Nat) : Bool :=
  P.listing fun elements =>
    let xs := P.listX elements (.ofList p)
    let ys := P.listY elements (.ofList p)
    let images := (elements.map fun φ => xs.map fun q => position ys (φ • q)).filter (·.all (· < ys.length))
    P.inside elements (.ofList p) && !xs.isEmpty && !packs n (distinctOf (images.map bits))

theorem not_retargetable_of_packing (p : List Rat) (n : Nat) (check : P.checkNoPacking p n) :
    ¬ (P.over K).Retargetable n := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  simp only [Bool.and_eq_true, Bool.not_eq_true', List.isEmpty_eq_false_iff_exists_mem] at check
  obtain ⟨⟨inside, winner, hwinner⟩, unpacked⟩ := check
  intro retargetable
  obtain ⟨family, rfl, h⟩ := retargetable _ ((inside_iff group _).1 inside)
  have hx := lists_X (K := K) group (.ofList p)
  have hy := lists_Y (K := K) group (.ofList p)
  generalize P.listX elements (.ofList p) = xs, P.listY elements (.ofList p) = ys at *
  have inX {q} (hq : q ∈ xs) := (hx.2 _).1 (List.mem_map_of_mem hq)
  have inY {φ} (hφ : φ ∈ family) {q} (hq : q ∈ xs) : φ • q ∈ ys := by
    simpa using (hy.2 (φ • q).embed).2 ⟨(inX hq).1.trans ⟨φ, h.inGroup φ hφ, rfl⟩, h.wins φ hφ _ (inX hq)⟩
  rw [← List.length_map fun φ => bits (xs.map fun q => position ys (φ • q)), packs_complete] at unpacked
  · contradiction
  · refine List.forall_mem_map.2 fun φ hφ => ((lists_distinctOf _).2 _).2 (List.mem_map_of_mem ?_)
    refine List.mem_filter.2 ⟨List.mem_map.2 ⟨φ, (group φ).2 (h.inGroup φ hφ), rfl⟩, ?_⟩
    simpa using fun q hq => (List.getElem?_eq_some_iff.1 (position_spec (inY hφ hq))).1
  · refine List.forall_mem_map.2 fun φ _ zero => ?_
    simpa [zero] using (testBit_bits _ _).2 (List.mem_map_of_mem (f := fun q => position ys (φ • q)) hwinner)
  · refine List.pairwise_map.2 (h.disjoint.imp_of_mem fun {φ ψ} hφ hψ apart => ?_)
    refine Nat.eq_of_testBit_eq fun k => ?_
    simp only [Nat.testBit_and, Nat.zero_testBit, ← Bool.not_eq_true, Bool.and_eq_true, testBit_bits,
      List.mem_map]
    rintro ⟨⟨q, hq, first⟩, r, hr, second⟩
    have : φ • q = ψ • r := Option.some.inj <| by
      rw [← position_spec (inY hφ hq), ← position_spec (inY hψ hr), first, second]
    exact apart _ _ (inX hq) (inX hr) (congrArg Point.embed this)

/-- Every permutation fails to retarget some listed point, or the orbit of a listed point leaves Θ. -/
def checkNotSimple (points : List (List Rat)) : Bool :=
  P.listing fun elements =>
    (elements.all fun φ => points.any fun p =>
      P.winsA elements (.ofList p) && !P.winsB elements (φ • .ofList p)) ||
    points.any fun p => P.inside elements (.ofList p) &&
      elements.any fun φ => !P.inside elements (φ • .ofList p)

theorem not_simple (points : List (List Rat)) (check : P.checkNotSimple points) :
    ¬ (P.over K).SimplyRetargetable := by
  obtain ⟨elements, group, check⟩ := listing_sound check
  simp only [Bool.or_eq_true, List.all_eq_true, List.any_eq_true, Bool.and_eq_true, Bool.not_eq_true',
    ← Bool.not_eq_true, group _, winsA_iff (K := K) group, winsB_iff (K := K) group,
    inside_iff (K := K) group] at check
  rintro ⟨closed, φ, hφ, retargets⟩
  rcases check with fails | ⟨p, _, inside, ψ, hψ, leaves⟩
  · obtain ⟨p, _, wins, loses⟩ := fails φ hφ
    exact loses (retargets _ wins)
  · exact leaves (closed ψ _ hψ inside)

end Problem

/-- info: 'ExactRetarget.Problem.retargetable_of_orbits' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Problem.retargetable_of_orbits

/-- info: 'ExactRetarget.Problem.not_retargetable_of_packing' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Problem.not_retargetable_of_packing

end ExactRetarget

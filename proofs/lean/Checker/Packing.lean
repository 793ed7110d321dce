import Checker.Census
import Checker.Members

/-! # Few images of X inside Y are pairwise disjoint -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

/-- A set of points, with its index in the certificate. -/
abbrev Image (d : Nat) := List (Spot d) × Nat

/-- At most k of these are pairwise disjoint. -/
def AtMost (L : List (Image d)) (k : Nat) : Prop :=
  ∀ F : List (Image d), (∀ x ∈ F, x ∈ L) → F.Pairwise (fun x y => apart x.1 y.1) → F.length ≤ k

theorem apart_symm {xs ys : List (Spot d)} (h : apart xs ys) : apart ys xs := by
  rw [apart_iff] at *; grind

/-- `apart`, for a set that is built once and used often. -/
def avoids (set : Bag (Spot d)) (xs : List (Spot d)) : Bool := xs.all (· ∉ set)

@[simp] theorem avoids_ofList (xs ys : List (Spot d)) : avoids (.ofList ys) xs = apart xs ys := rfl

/-- Whether some point is in both, for every two of these, and for each with itself. -/
def meeting (L : List (Image d)) : Bool := L.all fun y => let set := Bag.ofList y.1; L.all fun x => !avoids set x.1

/-- The goals that a step leaves in the place of (L, k). Each image has m points. -/
def reduce (m : Nat) (L : List (Image d)) (k : Nat) : PackingStep → Option (List (List (Image d) × Nat))
  | .pick i => (L.find? (·.2 = i)).bind fun x =>
    let set := Bag.ofList x.1
    if 0 < k then some [(L.filter (avoids set ·.1), k - 1), (L.filter (· ≠ x), k)] else none
  | .colour classes =>
    if classes.length ≤ k ∧ L.all (fun x => classes.any (x.2 ∈ ·)) ∧ classes.all fun c => meeting (L.filter (·.2 ∈ c))
    then some [] else none
  | .room => if (Bag.ofList (L.flatMap (·.1))).toList.length < (k + 1) * m then some [] else none

def settles (m : Nat) : List PackingStep → List (List (Image d) × Nat) → Bool
  | [], goals => goals.isEmpty
  | _, [] => false
  | step :: steps, (L, k) :: goals => match reduce m L k step with
    | some more => settles m steps (more ++ goals)
    | none => false

theorem coloured (classes : List (List Nat)) {L : List (Image d)} (all : ∀ x ∈ L, ∃ c ∈ classes, x.2 ∈ c)
    (meet : ∀ c ∈ classes, ∀ x ∈ L, ∀ y ∈ L, x.2 ∈ c → y.2 ∈ c → ¬apart x.1 y.1) : AtMost L classes.length := by
  intro F within disjoint
  have colour (x : Image d) : ∃ c, x ∈ L → c ∈ classes ∧ x.2 ∈ c := by
    by_cases h : x ∈ L
    · exact (all x h).imp fun _ h _ => h
    · exact ⟨[], fun h' => absurd h' h⟩
  obtain ⟨colour, h⟩ := Classical.skolem.1 colour
  rw [← List.length_map (f := colour)]
  refine length_le (List.pairwise_map.2 (disjoint.imp_of_mem fun {x y} hx hy ha e => ?_))
    (List.forall_mem_map.2 fun x hx => (h x (within x hx)).1)
  have a := h x (within x hx)
  exact meet _ a.1 x (within x hx) y (within y hy) a.2 (e ▸ (h y (within y hy)).2) ha

theorem reduce_sound {m k step more} {L : List (Image d)} (sized : ∀ x ∈ L, x.1.Nodup ∧ x.1.length = m)
    (h : reduce m L k step = some more) :
    (∀ goal ∈ more, ∀ x ∈ goal.1, x ∈ L) ∧ ((∀ goal ∈ more, AtMost goal.1 goal.2) → AtMost L k) := by
  cases step <;> simp only [reduce, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
  case pick =>
    obtain ⟨x, _, positive, rfl⟩ := h
    refine ⟨by simp +contextual, fun goals F within disjoint => ?_⟩
    simp only [List.forall_mem_cons] at goals
    by_cases picked : x ∈ F
    · have order := List.perm_cons_erase picked
      have split := List.pairwise_cons.1 (disjoint.perm order apart_symm)
      have := goals.1 (F.erase x)
        (fun y hy => List.mem_filter.2 ⟨within y (List.mem_of_mem_erase hy), apart_symm (split.1 y hy)⟩) split.2
      have := order.length_eq
      simp only [List.length_cons] at this; omega
    · exact goals.2.1 F (fun y hy => List.mem_filter.2 ⟨within y hy, decide_eq_true fun e => picked (e ▸ hy)⟩) disjoint
  case colour classes =>
    obtain ⟨⟨few, all, meet⟩, rfl⟩ := h
    refine ⟨by simp, fun _ F a b => Nat.le_trans (coloured classes (fun x hx => ?_) ?_ F a b) few⟩
    · simpa using List.all_eq_true.1 all x hx
    · intro c hc x hx y hy cx cy
      simpa using List.all_eq_true.1 (List.all_eq_true.1 (List.all_eq_true.1 meet c hc) y
        (List.mem_filter.2 ⟨hy, decide_eq_true cy⟩)) x (List.mem_filter.2 ⟨hx, decide_eq_true cx⟩)
  case room =>
    obtain ⟨small, rfl⟩ := h
    refine ⟨by simp, fun _ F within disjoint => ?_⟩
    have := room_for (sets := F.map (·.1)) (ys := (Bag.ofList (L.flatMap (·.1))).toList) (m := m)
      (List.forall_mem_map.2 fun x hx => ⟨(sized x (within x hx)).1, (sized x (within x hx)).2, fun p hp => by
        rw [Bag.mem_toList, Bag.mem_ofList]
        exact List.mem_flatMap.2 ⟨x, within x hx, hp⟩⟩)
      (by rw [List.pairwise_map]; exact disjoint.imp fun h p hp q hq e => apart_iff.1 h p hp (by rwa [e]))
    rw [List.length_map] at this
    exact Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_right (Nat.lt_of_le_of_lt this small))

theorem settles_sound {m steps} {goals : List (List (Image d) × Nat)} (h : settles m steps goals)
    (sized : ∀ goal ∈ goals, ∀ x ∈ goal.1, x.1.Nodup ∧ x.1.length = m) : ∀ goal ∈ goals, AtMost goal.1 goal.2 := by
  fun_induction settles m steps goals with
  | case1 => simp_all
  | case2 => cases h
  | case4 => cases h
  | case3 step steps L k goals more reduced ih =>
    rw [List.forall_mem_cons] at sized ⊢
    obtain ⟨smaller, enough⟩ := reduce_sound sized.1 reduced
    have := List.forall_mem_append.1
      (ih h (List.forall_mem_append.2 ⟨fun goal hg x hx => sized.1 x (smaller goal hg x hx), sized.2⟩))
    exact ⟨enough this.1, this.2⟩

def sorted (X : List (Spot d)) : List (Spot d) :=
  (quicksort (·.1 < ·.1) X.length (X.map fun p => ((hash p).toNat, p))).map (·.2)

@[simp] theorem mem_sorted {X : List (Spot d)} {p} : p ∈ sorted X ↔ p ∈ X := by simp [sorted]

/-- The sets g·X, for g in G, unless they take more coordinates than `most`. -/
def imagesOf (gens : Option (List (Perm d))) (X : List (Spot d)) (most : Nat) : Option (Bag (List (Spot d))) :=
  let gs := generators gens
  explore (fun Z => gs.map fun g => sorted (image g Z)) (most / (d * X.length + 1)) [sorted X] ∅

theorem imagesOf_complete {gens} {X : List (Spot d)} {most all φ} (h : imagesOf gens X most = some all) (hφ : InGroup gens φ) :
    ∃ Z ∈ all, ∀ q, q ∈ Z ↔ q ∈ image φ X := by
  obtain ⟨start, closed⟩ := explore_closed h (by simp)
  refine generated (motive := fun φ => ∃ Z ∈ all, ∀ q, q ∈ Z ↔ q ∈ image φ X)
    ⟨sorted X, start _ (by simp), by simp [image]⟩ (fun g hg ψ ⟨Z, hZ, same⟩ => ?_) hφ
  refine ⟨_, closed _ hZ _ (List.mem_map.2 ⟨g, hg, rfl⟩), fun q => ?_⟩
  simp only [mem_sorted, image, List.mem_map, same, moved_comp]
  grind

/-- Whether g·X lies in the set. It stops at the first point that leaves. -/
def lands (set : Bag (Spot d)) (X : List (Spot d)) (g : Perm d) : Bool := X.all (moved g · ∈ set)

/-- The swaps among these that keep X. -/
def keepers (all : List (Perm d)) (X : List (Spot d)) : List (Perm d) :=
  let set := Bag.ofList X
  all.filter fun s => (List.finRange d).countP (fun i => s.to i ≠ i) = 2 && lands set X s && lands set X s.inv

theorem keepers_image {all : List (Perm d)} {X s} (h : s ∈ keepers all X) (g : Perm d) (q) :
    q ∈ image (g.comp s) X ↔ q ∈ image g X := by
  simp only [keepers, lands, List.mem_filter, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, Bag.mem_ofList] at h
  have back : s.comp s.inv = .one := Perm.ext fun i => (s.inverse i).2
  simp only [image, List.mem_map, moved_comp]
  exact ⟨fun ⟨p, hp, e⟩ => ⟨_, h.2.1.2 p hp, e⟩,
    fun ⟨p, hp, e⟩ => ⟨_, h.2.2 p hp, by rwa [← moved_comp s, back, moved_one]⟩⟩

/-- Its values, read as digits. -/
def serial (g : Perm d) : Nat := (List.finRange d).foldl (fun n i => n * d + g.to i) 0

/-- The images inside Y under these members. A member is skipped if a swap shows that an earlier one has its image. -/
def landed (all : List (Perm d)) (X Y : List (Spot d)) : List (List (Spot d)) :=
  let (set, swaps, scattered) := (Bag.ofList Y, keepers all X, sorted X)
  (all.filter fun g => swaps.all (fun s => serial g ≤ serial (g.comp s)) && lands set scattered g).map
    fun g => sorted (image g X)

theorem landed_complete {gens all} (G : AllOf gens all) {X Y : List (Spot d)} {φ} (hφ : InGroup gens φ)
    (into : ∀ q ∈ image φ X, q ∈ Y) : ∃ Z ∈ landed all X Y, ∀ q, q ∈ Z ↔ q ∈ image φ X := by
  induction e : serial φ using Nat.strongRecOn generalizing φ with | _ n ih
  by_cases first : ∀ s ∈ keepers all X, serial φ ≤ serial (φ.comp s)
  · refine ⟨sorted (image φ X), List.mem_map.2 ⟨φ, List.mem_filter.2 ⟨(G.2 φ).2 hφ, ?_⟩, rfl⟩, by simp⟩
    simp only [lands, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, Bag.mem_ofList, mem_sorted]
    exact ⟨first, fun p hp => into _ (List.mem_map_of_mem hp)⟩
  · obtain ⟨s, hs, earlier⟩ : ∃ s ∈ keepers all X, serial (φ.comp s) < serial φ := by simpa using first
    simpa only [keepers_image hs] using ih _ (e ▸ earlier) (hφ.comp ((G.2 s).1 (List.mem_filter.1 hs).1))
      (fun q hq => into q ((keepers_image hs φ q).1 hq)) rfl

/-- The sets g·X inside Y. Up to d = 8, G is quick to list, so few images are tried first. From d = 10, S_d is too large. -/
def imagesInside (gens : Option (List (Perm d))) (X Y : List (Spot d)) : Option (List (List (Spot d))) :=
  match imagesOf gens X (if d ≤ 8 then budget / 40 else budget) with
  | some all => let set := Bag.ofList Y; some (all.toList.filter (·.all (· ∈ set)))
  | none => if gens.isNone && 10 ≤ d then none else (elements gens).map (landed · X Y)

theorem imagesInside_complete {gens} {X Y : List (Spot d)} {within φ} (h : imagesInside gens X Y = some within)
    (hφ : InGroup gens φ) (into : ∀ q ∈ image φ X, q ∈ Y) : ∃ Z ∈ within, ∀ q, q ∈ Z ↔ q ∈ image φ X := by
  unfold imagesInside at h
  split at h
  · cases h
    obtain ⟨Z, hZ, same⟩ := imagesOf_complete ‹_› hφ
    exact ⟨Z, List.mem_filter.2 ⟨hZ, by simpa [same] using into⟩, same⟩
  · obtain ⟨all, found, rfl⟩ := Option.map_eq_some_iff.1 (Option.ite_none_left_eq_some.1 h).2
    exact landed_complete (elements_all found) hφ into

def Packing.check {P : Problem d f} (e : Packing P) (X Y : List (Spot d)) : Result Unit :=
  match imagesInside P.generators X Y with
  | none => .error (.unconfirmed "G has too many members to list, and X too many images")
  | some within => do
    let L := (e.images.map fun φ => image φ.1 X).zipIdx
    let listed := Bag.ofList (L.map (sorted ·.1))
    let set := Bag.ofList Y
    require (L.all (·.1.all (· ∈ set))) "a listed image leaves Y"
    require (within.all fun Z => Z ∈ listed || L.any fun x => inside Z x.1 && inside x.1 Z) "an image is not listed"
    require (settles X.length e.steps [(L, e.n)]) "the steps do not bound the disjoint images"

theorem moved_injective (φ : Perm d) (p q : Spot d) (h : moved φ p = moved φ q) : p = q := by
  have back : φ.inv.comp φ = .one := Perm.ext φ.back_to
  simpa [← moved_comp, back] using congrArg (moved φ.inv) h

theorem Packing.sound {P : Problem d f} {e : Packing P} {X Y u} (h : e.check X Y = .ok u) (distinct : X.Nodup) {n}
    (φ : Fin n → Perm d) (inG : ∀ i, InGroup P.generators (φ i)) (into : ∀ i, inside (image (φ i) X) Y)
    (disjoint : ∀ i j, i ≠ j → apart (image (φ i) X) (image (φ j) X)) : n ≤ e.n := by
  unfold Packing.check at h
  split at h
  · cases h
  rename_i within found
  simp only [bind_ok, require_ok] at h
  obtain ⟨_, _, _, complete, settled⟩ := h
  have bound := settles_sound settled (List.forall_mem_singleton.2 fun x hx => by
    obtain ⟨ψ, _, e⟩ := List.mem_map.1 (List.fst_mem_of_mem_zipIdx hx)
    exact e ▸ ⟨nodup_map (moved_injective _) distinct, List.length_map _⟩) _ (List.mem_singleton_self _)
  generalize (e.images.map fun φ => image φ.1 X).zipIdx = L at *
  have listed (i) : ∃ x ∈ L, ∀ q, q ∈ x.1 ↔ q ∈ image (φ i) X := by
    obtain ⟨Z, hZ, same⟩ := imagesInside_complete found (inG i) (inside_iff.1 (into i))
    have := List.all_eq_true.1 complete Z hZ
    simp only [Bool.or_eq_true, decide_eq_true_eq, Bag.mem_ofList, List.mem_map, List.any_eq_true, Bool.and_eq_true, inside_iff] at this
    rcases this with ⟨x, hx, rfl⟩ | ⟨x, hx, a, b⟩
    · exact ⟨x, hx, by simpa using same⟩
    · exact ⟨x, hx, fun q => Iff.trans ⟨b q, a q⟩ (same q)⟩
  obtain ⟨chosen, h⟩ := Classical.skolem.1 listed
  simpa using bound ((List.finRange n).map chosen) (List.forall_mem_map.2 fun i _ => (h i).1)
    (List.pairwise_map.2 ((List.nodup_finRange n).imp fun {i j} ne => by
      simpa only [apart_iff, (h _).2] using disjoint i j ne))

end ExactRetarget.Checker

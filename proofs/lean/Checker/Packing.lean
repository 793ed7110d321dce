import Checker.Census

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

/-- Whether some point is in both, for every two of these, and for each with itself. -/
def meeting (L : List (Image d)) : Bool := L.all fun x => L.all fun y => !apart x.1 y.1

/-- The goals that a step leaves in the place of (L, k). Each image has m points. -/
def reduce (m : Nat) (L : List (Image d)) (k : Nat) : PackingStep → Option (List (List (Image d) × Nat))
  | .pick i => (L.find? (·.2 = i)).bind fun x =>
    if 0 < k then some [(L.filter (apart ·.1 x.1), k - 1), (L.filter (· ≠ x), k)] else none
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
      simpa using List.all_eq_true.1 (List.all_eq_true.1 (List.all_eq_true.1 meet c hc) x
        (List.mem_filter.2 ⟨hx, decide_eq_true cx⟩)) y (List.mem_filter.2 ⟨hy, decide_eq_true cy⟩)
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

/-- The sets g·X, for g in G. -/
def imagesOf (gens : Option (List (Perm d))) (X : List (Spot d)) : Option (Bag (List (Spot d))) :=
  let gs := generators gens
  explore (fun Z => gs.map fun g => sorted (image g Z)) (budget / (d * X.length + 1)) [sorted X] ∅

theorem imagesOf_complete {gens} {X : List (Spot d)} {all φ} (h : imagesOf gens X = some all) (hφ : InGroup gens φ) :
    ∃ Z ∈ all, ∀ q, q ∈ Z ↔ q ∈ image φ X := by
  obtain ⟨start, closed⟩ := explore_closed h (by simp)
  refine generated (motive := fun φ => ∃ Z ∈ all, ∀ q, q ∈ Z ↔ q ∈ image φ X)
    ⟨sorted X, start _ (by simp), by simp [image]⟩ (fun g hg ψ ⟨Z, hZ, same⟩ => ?_) hφ
  refine ⟨_, closed _ hZ _ (List.mem_map.2 ⟨g, hg, rfl⟩), fun q => ?_⟩
  simp only [mem_sorted, image, List.mem_map, same, moved_comp]
  grind

def Packing.check {P : Problem d f} (e : Packing P) (X Y : List (Spot d)) : Result Unit :=
  match imagesOf P.generators X with
  | none => .error (.unconfirmed "X has too many images to list")
  | some all => do
    let L := (e.images.map fun φ => image φ.1 X).zipIdx
    let listed := L.map (sorted ·.1)
    let within := all.toList.filter (inside · Y)
    require (L.all (inside ·.1 Y)) "a listed image leaves Y"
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
  rename_i all found
  simp only [bind_ok, require_ok] at h
  obtain ⟨_, _, _, complete, settled⟩ := h
  have bound := settles_sound settled (List.forall_mem_singleton.2 fun x hx => by
    obtain ⟨ψ, _, e⟩ := List.mem_map.1 (List.fst_mem_of_mem_zipIdx hx)
    exact e ▸ ⟨nodup_map (moved_injective _) distinct, List.length_map _⟩) _ (List.mem_singleton_self _)
  generalize (e.images.map fun φ => image φ.1 X).zipIdx = L at *
  have listed (i) : ∃ x ∈ L, ∀ q, q ∈ x.1 ↔ q ∈ image (φ i) X := by
    obtain ⟨Z, hZ, same⟩ := imagesOf_complete found (inG i)
    have := List.all_eq_true.1 complete Z
      (List.mem_filter.2 ⟨Bag.mem_toList.2 hZ, inside_iff.2 fun q hq => inside_iff.1 (into i) q ((same q).1 hq)⟩)
    simp only [Bool.or_eq_true, decide_eq_true_eq, List.mem_map, List.any_eq_true, Bool.and_eq_true, inside_iff] at this
    rcases this with ⟨x, hx, rfl⟩ | ⟨x, hx, a, b⟩
    · exact ⟨x, hx, by simpa using same⟩
    · exact ⟨x, hx, fun q => Iff.trans ⟨b q, a q⟩ (same q)⟩
  obtain ⟨chosen, h⟩ := Classical.skolem.1 listed
  simpa using bound ((List.finRange n).map chosen) (List.forall_mem_map.2 fun i _ => (h i).1)
    (List.pairwise_map.2 ((List.nodup_finRange n).imp fun {i j} ne => by
      simpa only [apart_iff, (h _).2] using disjoint i j ne))

end ExactRetarget.Checker

import Checker.Bag
import Checker.Group

/-! # Listing an orbit, by closing one member under generators -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

def swap (a b : Fin d) : Perm d :=
  let to (i : Fin d) := if i = a then b else if i = b then a else i
  ⟨to, to, by grind⟩

/-- The cycle through every outcome but 0. -/
def roundabout : Perm d where
  to i := ⟨if i.val = 0 then 0 else if i.val + 1 < d then i.val + 1 else 1, by have := i.2; split; omega; split <;> omega⟩
  back i := ⟨if i.val = 0 then 0 else if i.val = 1 then d - 1 else i.val - 1, by have := i.2; split; omega; split <;> omega⟩
  inverse i := by have := i.2; simp only [Fin.ext_iff]; grind

/-- With their inverses. -/
def generators : Option (List (Perm d)) → List (Perm d)
  | none => if h : 1 < d then [swap ⟨0, by omega⟩ ⟨1, h⟩, roundabout, roundabout.inv] else []
  | some gs => gs ++ gs.map Perm.inv

theorem generators_inGroup {gens : Option (List (Perm d))} {g} (h : g ∈ generators gens) : InGroup gens g := by
  cases gens with
  | none => exact .full
  | some gs =>
    simp only [generators, List.mem_append, List.mem_map] at h
    rcases h with h | ⟨g, h, rfl⟩
    · exact .generator h
    · exact (InGroup.generator h).inv

theorem generated {gens : Option (List (Perm d))} {motive : Perm d → Prop} (one : motive Perm.one)
    (step : ∀ g ∈ generators gens, ∀ ψ, motive ψ → motive (g.comp ψ)) {φ} (h : InGroup gens φ) : motive φ := by
  cases gens with
  | some gs =>
    refine h.induction one fun g ψ hg => step g ?_ ψ
    exact List.mem_append.2 (hg.imp id fun h => List.mem_map.2 ⟨_, h, rfl⟩)
  | none =>
    have star (i : Fin d) : ∀ ψ, motive ψ → motive ((swap ⟨0, i.pos⟩ i).comp ψ) := by
      obtain ⟨k, small⟩ := i
      induction k with
      | zero => exact fun ψ h => cast (congrArg _ (Perm.ext fun i => by simp only [Perm.comp, swap]; clear step; grind)) h
      | succ k ih =>
        simp only [generators, dif_pos (show 1 < d by omega), List.forall_mem_cons] at step
        by_cases first : k = 0
        · subst first; exact step.1
        refine fun ψ h => cast (congrArg _ (Perm.ext fun i => ?_)) (step.2.1 _ (ih (by omega) _ (step.2.2.1 _ h)))
        have a : (roundabout : Perm d).to ⟨0, by omega⟩ = ⟨0, by omega⟩ := rfl
        have b : (roundabout : Perm d).to ⟨k, by omega⟩ = ⟨k + 1, small⟩ := by simp [roundabout, first, small]
        have inverse := (roundabout : Perm d).inverse
        simp only [Perm.comp, swap, Perm.inv]
        generalize (roundabout : Perm d).to = to, (roundabout : Perm d).back = back at a b inverse
        have := inverse (ψ.to i); have := inverse ⟨0, by omega⟩; have := inverse ⟨k, by omega⟩
        clear step ih inverse; grind
    have swaps (a b : Fin d) (ψ) (h : motive ψ) : motive ((swap a b).comp ψ) := by
      by_cases zero : b = ⟨0, a.pos⟩
      · exact cast (congrArg _ (Perm.ext fun i => by simp only [Perm.comp, swap]; grind)) (star a _ h)
      by_cases same : a = b
      · exact cast (congrArg _ (Perm.ext fun i => by simp only [Perm.comp, swap]; grind)) h
      refine cast (congrArg _ (Perm.ext fun i => ?_)) (star a _ (star b _ (star a _ h)))
      simp only [Perm.comp, swap]
      generalize ψ.to i = j, (⟨0, a.pos⟩ : Fin d) = z at *
      grind (splits := 40)
    suffices ∀ k (φ : Perm d), (∀ i : Fin d, k ≤ i.val → φ.to i = i) → motive φ from this d φ (by omega)
    intro k
    induction k with
    | zero => exact fun φ fixed => Perm.ext (φ := .one) (fun i => (fixed i (by omega)).symm) ▸ one
    | succ k ih =>
      intro φ fixed
      by_cases inside : k < d
      · let a : Fin d := ⟨k, inside⟩
        have := swaps a (φ.to a) _ (ih ((swap a (φ.to a)).comp φ) fun i hi => ?_)
        · exact cast (congrArg _ (Perm.ext fun i => by simp only [Perm.comp, swap]; grind)) this
        · have := fixed i; have := φ.back_to a; have := φ.back_to i
          have : i = a ∨ k + 1 ≤ i.val := by simp only [a, Fin.ext_iff]; omega
          simp only [Perm.comp, swap]; grind
      · exact ih φ (by omega)

section
variable {α : Type} [DecidableEq α] [Hashable α]

/-- All that `next` reaches from the pending members, or `none` once the fuel is spent. -/
def explore (next : α → List α) : Nat → List α → Bag α → Option (Bag α)
  | _, [], done => some done
  | 0, _, _ => none
  | fuel + 1, x :: pending, done =>
    if x ∈ done then explore next fuel pending done
    else explore next fuel ((next x).filter (· ∉ done) ++ pending) (done.insert x)

theorem explore_closed {next : α → List α} {fuel pending done all} (h : explore next fuel pending done = some all)
    (closed : ∀ x ∈ done, ∀ y ∈ next x, y ∈ done ∨ y ∈ pending) :
    (∀ x, x ∈ done ∨ x ∈ pending → x ∈ all) ∧ ∀ x ∈ all, ∀ y ∈ next x, y ∈ all := by
  fun_induction explore next fuel pending done with
  | case1 => grind
  | case2 => cases h
  | case3 _ _ _ _ _ ih => have := ih h (by grind); grind
  | case4 _ _ _ _ _ ih => have := ih h (by grind [Bag.mem_insert]); grind [Bag.mem_insert]

theorem explore_keeps {next : α → List α} {p : α → Prop} (keeps : ∀ x, p x → ∀ y ∈ next x, p y) {fuel pending done all}
    (h : explore next fuel pending done = some all) (start : ∀ x, x ∈ done ∨ x ∈ pending → p x) : ∀ x ∈ all, p x := by
  fun_induction explore next fuel pending done with
  | case1 => grind
  | case2 => cases h
  | case3 _ _ _ _ _ ih => exact ih h (by grind)
  | case4 _ _ _ _ _ ih => exact ih h (by grind [Bag.mem_insert])

end

/-- A rational point. -/
abbrev Spot (d : Nat) := Vector Rat d

def digest (values : List Rat) : Nat := values.foldl (fun h q => stir h ((q.num.natAbs.add (q.num.toNat.mul 7919)).add (q.den.mul 104729))) 7

instance : Hashable (Spot d) := ⟨fun p => .ofNat (digest p.toList)⟩

instance : DecidableEq (Spot d) := fun p q => decidable_of_iff (p.toList = q.toList) Vector.toList_inj

instance : Hashable (List (Spot d)) := ⟨fun ps => .ofNat (ps.foldl (fun h p => stir h (hash p).toNat) 7)⟩

def Spot.of (p : Point Rat d) : Spot d := Vector.ofFn p

def Spot.point (p : Spot d) : Point Rat d := fun i => p[i]

@[simp] theorem Spot.point_of (p : Point Rat d) : (Spot.of p).point = p := by funext i; simp [Spot.of, Spot.point]

theorem Spot.ext {p q : Spot d} (h : p.point = q.point) : p = q := Vector.ext fun i hi => congrFun h ⟨i, hi⟩

def moved (φ : Perm d) (p : Spot d) : Spot d := .of (φ.move p.point)

@[simp] theorem moved_one (p : Spot d) : moved .one p = p := Spot.ext (by rw [moved, Spot.point_of]; rfl)

theorem moved_comp (φ ψ : Perm d) (p : Spot d) : moved (φ.comp ψ) p = moved φ (moved ψ p) := by
  simp only [moved, Spot.point_of]; rfl

theorem toList_point (p : Spot d) : p.toList = (List.finRange d).map p.point :=
  List.ext_getElem (by simp) fun _ _ _ => by simp [Spot.point]

theorem moved_perm (φ : Perm d) (p : Spot d) : (moved φ p).toList.Perm p.toList := by
  have order : ((List.finRange d).map φ.back).Perm (List.finRange d) :=
    (List.perm_ext_iff_of_nodup (List.pairwise_map.2 ((List.nodup_finRange d).imp fun ne e => ne (by simpa using congrArg φ.to e)))
      (List.nodup_finRange d)).2 fun i => by simpa using ⟨φ.to i, φ.back_to i⟩
  rw [toList_point, toList_point, moved, Spot.point_of]
  exact List.map_map ▸ order.map p.point

def Agree (k : Nat) (p q : Spot d) : Prop := ∀ i : Fin d, i.val < k → p.point i = q.point i

/-- If two arrangements of the same values agree up to k, the second has the first's next value from k on. -/
theorem next_value {p q : Spot d} (same : p.toList.Perm q.toList) {k : Fin d} (agree : Agree k p q) :
    ∃ j, k ≤ j ∧ q.point j = p.point k := by
  have parts (p : Spot d) := (List.filter_append_perm (· < k) (List.finRange d)).map p.point
  rw [toList_point, toList_point] at same
  have both := ((parts p).trans same).trans (parts q).symm
  rw [List.map_append, List.map_append, List.map_congr_left fun i m => agree i (Fin.lt_def.1 (by simpa using m)), List.perm_append_left_iff] at both
  simpa using both.subset (List.mem_map_of_mem (a := k) (by simp))

theorem swapped_point (a b : Fin d) (p : Spot d) (i) :
    (moved (swap a b) p).point i = p.point (if i = a then b else if i = b then a else i) := by rw [moved, Spot.point_of]; rfl

theorem perm_iff {p q : Spot d} : p.toList.Perm q.toList ↔ ∃ φ, p = moved φ q := by
  refine ⟨fun same => ?_, fun ⟨φ, e⟩ => e ▸ moved_perm φ q⟩
  suffices ∀ k, ∃ φ, Agree k p (moved φ q) from (this d).imp fun _ h => Spot.ext (funext fun i => h i i.2)
  intro k
  induction k with
  | zero => exact ⟨.one, nofun⟩
  | succ k ih =>
    obtain ⟨φ, agree⟩ := ih
    by_cases inside : k < d
    case neg => exact ⟨φ, fun i _ => agree i (by omega)⟩
    obtain ⟨j, later, e⟩ := next_value (same.trans (moved_perm φ q).symm) (k := ⟨k, inside⟩) agree
    refine ⟨(swap ⟨k, inside⟩ j).comp φ, fun i small => ?_⟩
    have := agree i
    rw [moved_comp, swapped_point]; clear agree same; grind

/-- The most coordinates that one listing goes through. -/
def budget : Nat := 4000000

def orbitOf (gens : Option (List (Perm d))) (p : Spot d) : Option (Bag (Spot d)) :=
  let gs := generators gens
  explore (fun q => gs.map (moved · q)) (budget / d * gs.length + 1) [p] ∅

theorem mem_orbitOf {gens : Option (List (Perm d))} {p all} (h : orbitOf gens p = some all) (q : Spot d) :
    q ∈ all ↔ ∃ φ, InGroup gens φ ∧ q = moved φ p := by
  constructor
  · refine explore_keeps (p := fun q => ∃ φ, InGroup gens φ ∧ q = moved φ p) ?_ h ?_ q
    · rintro _ ⟨φ, hφ, rfl⟩ y hy
      obtain ⟨g, hg, rfl⟩ := List.mem_map.1 hy
      exact ⟨g.comp φ, (generators_inGroup hg).comp hφ, (moved_comp ..).symm⟩
    · exact fun x hx => ⟨.one, .one, by simpa using hx⟩
  · rintro ⟨φ, hφ, rfl⟩
    obtain ⟨start, closed⟩ := explore_closed h (by simp)
    refine generated (motive := fun φ => moved φ p ∈ all) (start _ (by simp)) (fun g hg ψ hψ => ?_) hφ
    exact closed _ hψ _ (List.mem_map.2 ⟨g, hg, (moved_comp ..).symm⟩)

end ExactRetarget.Checker

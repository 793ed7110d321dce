import Checker.DecodeTerms
import Checker.FamilyBounds
import Checker.Unfold

/-! # `family`: proofs by splits that one family retargets every orbit, on a linear tree -/

namespace ExactRetarget.Checker.Linear

open Spec Fork

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {v : Point K f} {p : Point K d}

/-- Whatever winner it gives is the rule's. -/
def Faithful (P : Problem d f) (rule : Fork (d + f) Winner) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K] (v : Point K f) p result, rule.Gives (p.extend v) result → who P v p = result

/-- The supplied tree, once it is shown to be the rule; or the function's own. -/
def supplied (P : Problem d f) : Option Diagram → Result (Fork (d + f) Winner)
  | none => do
    require (P.rule matches .tree _ | .listed _) "only a function has a tree of its own"
    .ok (ruleFork P)
  | some diagram => do
    let tree := treeFork (d := d) (Decode.tree (d + f) diagram)
    covered (throughout (do return decide ((← tree) = (← ruleFork P))) []) "the tree is not shown to be the rule"
    .ok tree

theorem supplied_faithful {diagram rule} (h : supplied P diagram = .ok rule) : Faithful P rule := by
  intro K _ _ v p result gives
  cases diagram <;> simp only [supplied, bind_ok, covered_ok] at h <;> obtain ⟨_, same, h⟩ := h <;> cases h
  · exact ruleFork_gives gives
  · have := throughout_gives (θ := p.extend v) same nofun
    simp only [gives_bind, gives_pure, decide_eq_true_eq] at this
    obtain ⟨_, a, _, b, rfl⟩ := this
    rw [ruleFork_gives b, ← treeFork_gives a, treeFork_gives gives]

def whereFork (P : Problem d f) : Fork (d + f) Bool := conditionFork .of P.space.where

theorem whereFork_gives {θ : Point K (d + f)} {b} (h : (whereFork P).Gives θ b) : b ↔ P.space.where.Holds θ :=
  conditionFork_gives Form.value_of h

/-- Conditions on single coordinates. -/
def coordinatesFork {w : Nat} : List (Fin w × Condition 1) → Fork w Bool
  | [] => pure true
  | (i, c) :: rest => do
    if ← conditionFork (fun x c => ((Form.coordinate i).scale (x 0)).add (.number c)) c then coordinatesFork rest else pure false

theorem coordinatesFork_passes {w} {θ : Point K w} {tests} (all : ∀ test ∈ tests, Condition.Holds (fun _ => θ test.1) test.2) :
    ¬(coordinatesFork tests).Gives θ false := by
  induction tests with
  | nil => nofun
  | cons test rest ih =>
    rw [List.forall_mem_cons] at all
    intro h
    obtain ⟨b, a, h⟩ := gives_bind.1 h
    obtain rfl : b = true := (conditionFork_gives (fun x c => by
      simp [Form.value_add, Form.value_scale, Form.value_coordinate, Form.value_number, dot, List.ofFn_succ,
        Lean.Grind.Semiring.add_zero]) a).2 all.1
    exact ih all.2 h

/-- `false` only outside Θ. -/
def guard (P : Problem d f) : Fork (d + f) Bool := do
  if ← whereFork P then
    coordinatesFork ((List.ofFn fun k => (k.natAdd d, P.ranges k)) ++ List.ofFn fun i : Fin d => (i.castAdd f, P.space.each))
  else pure false

theorem guard_passes (h : Allowed P v p) : ¬(guard P).Gives (p.extend v) false := by
  intro gives
  obtain ⟨b, a, gives⟩ := gives_bind.1 gives
  obtain rfl : b = true := (whereFork_gives a).2 h.passes.2.1
  refine coordinatesFork_passes (fun test m => ?_) gives
  simp only [List.mem_append, List.mem_ofFn] at m
  obtain ⟨k, rfl⟩ | ⟨i, rfl⟩ := m
  · simpa [Point.extend] using h.1 k
  · simpa [Point.extend] using h.passes.1 i

def wholeSpace (P : Problem d f) : Region (d + f) :=
  if P.space.distinct then (List.finRange d).flatMap fun i => ((List.finRange d).filter (i < ·)).map fun j =>
    ((Form.coordinate (i.castAdd f)).sub (.coordinate (j.castAdd f)), ⟨true, false, true⟩)
  else []

theorem wholeSpace_holds (h : P.space.distinct → ∀ i j, p i = p j → i = j) : (wholeSpace P).Holds (p.extend v) := by
  unfold wholeSpace; split
  case isFalse => nofun
  intro fact m
  simp only [List.mem_flatMap, List.mem_map, List.mem_filter, decide_eq_true_eq] at m
  obtain ⟨i, -, j, ⟨-, lt⟩, rfl⟩ := m
  have : p i ≠ p j := fun e => Fin.ne_of_lt lt (h ‹_› i j e)
  simp [Form.value_sub, Form.value_coordinate, Point.extend, Signs.Hold]; grind

/-- `true` only where A does not win inside Θ. -/
def notA (P : Problem d f) (rule : Fork (d + f) Winner) : Fork (d + f) Bool := do
  if (← rule) = .A then return !(← guard P) else pure true

/-- `true` only where B wins and `where` holds. -/
def surelyB (P : Problem d f) (rule : Fork (d + f) Winner) : Fork (d + f) Bool := do
  if (← rule) = .B then whereFork P else pure false

variable {rule : Fork (d + f) Winner}

theorem notA_gives [Exp K] (faithful : Faithful P rule) (h : (notA P rule).Gives (p.extend v) true) (a : Allowed P v p) :
    who P v p ≠ .A := by
  obtain ⟨result, gives, h⟩ := gives_bind.1 h
  rw [faithful K v p _ gives]
  rintro rfl
  obtain ⟨b, passes, h⟩ := gives_bind.1 h
  obtain rfl : b = false := by simpa using h
  exact guard_passes a passes

theorem surelyB_gives [Exp K] (faithful : Faithful P rule) (h : (surelyB P rule).Gives (p.extend v) true) :
    P.space.where.Holds (p.extend v) ∧ who P v p = .B := by
  obtain ⟨result, gives, h⟩ := gives_bind.1 h
  split at h
  · exact ⟨(whereFork_gives h).1 rfl, (faithful K v p _ gives).trans ‹_›⟩
  · cases h

/-- Only `where` can tell a point from its image. -/
def onlyWhere (P : Problem d f) : Bool := P.space.candidates matches .reals | .grid _

theorem allowed_of_where (only : onlyWhere P) (h : Allowed P v p) (ψ : Perm d)
    (holds : P.space.where.Holds (Point.extend (ψ.move p) v)) : Allowed P v (ψ.move p) := by
  have listed := h.2.2
  refine ⟨h.1, fun q m => single_ne_zero.1 m ▸ ⟨fun _ => h.passes.1 _, holds,
    fun distinct i j e => by simpa using congrArg ψ.to (h.passes.2.2 distinct _ _ e)⟩, ?_⟩
  cases e : P.space.candidates <;> simp only [e, onlyWhere, reduceCtorEq] at only listed ⊢
  · exact ⟨_, rfl⟩
  · obtain ⟨x, m, e⟩ := listed
    exact ⟨ψ.move x, fun _ => m _, single_injective e ▸ rfl⟩

/-- That ψ flips; or only that it parts A's points from their images. -/
structure Goal (d : Nat) where
  ψ : Perm d
  flips : Bool

def Goal.Met (P : Problem d f) (g : Goal d) : Prop := if g.flips then Flips P g.ψ else Parts P g.ψ

def Goal.image (P : Problem d f) (rule : Fork (d + f) Winner) (g : Goal d) : Fork (d + f) Bool :=
  (if g.flips then surelyB P rule else notA P rule).pull (widen f g.ψ)

theorem Goal.met (only : onlyWhere P) (faithful : Faithful P rule) {g : Goal d}
    (h : ∀ (K : Type) [OrderedField K] (θ : Point K (d + f)), (wholeSpace P).Holds θ →
      (notA P rule).Gives θ true ∨ (g.image P rule).Gives θ true) : g.Met P := by
  unfold Met; split <;> rename_i kind <;> intro K _ _ _ v p allowed wins <;>
    have image := (h K _ (wholeSpace_holds allowed.passes.2.2)).resolve_left (notA_gives faithful · allowed wins) <;>
    simp only [Goal.image, kind, gives_pull, ← extend_move] at image
  · exact (surelyB_gives faithful image).imp_left (allowed_of_where only allowed _)
  · exact notA_gives faithful image

/-- Each goal takes the next proof. With labels, a goal that is like an earlier one has none, and is decided afresh. -/
def meets (P : Problem d f) (rule : Fork (d + f) Winner) (labelled : Bool) : List (Goal d) → List Proof → Bool
  | [], proofs => proofs.isEmpty
  | g :: goals, proofs =>
    let (here, there) := (notA P rule, g.image P rule)
    if proofs.head?.any (proves · (wholeSpace P) fun note R => note.isNone && (here.throughout R || there.throughout R))
    then meets P rule labelled goals proofs.tail
    else labelled && throughout (do if ← here then pure true else there) (wholeSpace P) && meets P rule labelled goals proofs

theorem meets_sound (only : onlyWhere P) (faithful : Faithful P rule) {labelled goals proofs}
    (h : meets P rule labelled goals proofs) : ∀ g ∈ goals, g.Met P := by
  induction goals generalizing proofs with
  | nil => nofun
  | cons g goals ih =>
    simp only [meets] at h
    split at h
    · obtain ⟨proof, -, proved⟩ := (Option.any_eq_true ..).1 ‹_›
      refine List.forall_mem_cons.2 ⟨Goal.met only faithful fun K _ θ start => ?_, ih h⟩
      obtain ⟨_, R, inR, done⟩ := proves_done proved start
      simp only [Bool.and_eq_true, Bool.or_eq_true] at done
      exact done.2.imp (throughout_gives · inR) (throughout_gives · inR)
    · simp only [Bool.and_eq_true] at h
      refine List.forall_mem_cons.2 ⟨Goal.met only faithful fun K _ θ start => ?_, ih h.2⟩
      obtain ⟨b, first, second⟩ := gives_bind.1 (throughout_gives h.1.2 start)
      cases b; exact .inr second; exact .inl first

def pairGoals : List (Element P) → List (Goal d)
  | [] => []
  | φ :: rest => rest.map (fun χ => ⟨χ.1.inv.comp φ.1, false⟩) ++ pairGoals rest

theorem pairGoals_parts {family : List (Element P)} (h : ∀ g ∈ pairGoals family, g.Met P) :
    family.Pairwise fun φ χ => Parts P (χ.1.inv.comp φ.1) := by
  induction family with
  | nil => exact .nil
  | cons φ rest ih =>
    rw [pairGoals, List.forall_mem_append, List.forall_mem_map] at h
    exact .cons h.1 (ih h.2)

/-- Checks the tree, and one proof for each goal. -/
def allMet (P : Problem d f) (tree : Option Diagram) (labelled : Bool) (goals : List (Goal d)) (proofs : List Proof) : Result Unit := do
  covered (pointwise P && onlyWhere P) "splits are covered only on the reals or a grid, for a rule with a winner everywhere"
  let rule ← supplied P tree
  covered (meets P rule labelled goals proofs) "the proofs are not linear, or are not shown to meet their goals"

theorem allMet_sound {tree labelled goals proofs u} (h : allMet P tree labelled goals proofs = .ok u) :
    pointwise P ∧ ∀ g ∈ goals, g.Met P := by
  simp only [allMet, bind_ok, covered_ok, Bool.and_eq_true] at h
  obtain ⟨_, ⟨plain, only⟩, _, tree, met⟩ := h
  exact ⟨plain, meets_sound only (supplied_faithful tree) met⟩

end Linear

open Spec Linear

variable {d f : Nat}

def Family.check (P : Problem d f) (e : Family P) : Result (List Bound) := do
  let family := e.permutations
  require (!family.isEmpty && e.n.elim (family.all fun φ => (List.finRange d).all fun i => φ.1.to i = i) (· = family.length))
    "n is not the family's size"
  allMet P e.tree e.labels.isSome (family.map (⟨·.1, true⟩) ++ pairGoals family) e.proofs
  .ok (if e.n.isNone then [.neverA] else familyBounds P family)

theorem Family.sound (P : Problem d f) (e : Family P) : Sound P (Family.check P e) := by
  intro bounds h
  simp only [check, bind_ok, require_ok, Bool.and_eq_true] at h
  obtain ⟨_, ⟨some, size⟩, _, met, h⟩ := h
  cases h
  obtain ⟨plain, met⟩ := allMet_sound met
  rw [List.forall_mem_append, List.forall_mem_map] at met
  cases n : e.n
  · obtain ⟨φ, m⟩ := List.exists_mem_of_ne_nil e.permutations (by simpa using some)
    have : φ.1 = .one := Perm.ext (by simp [n] at size; exact size _ φ.2 m)
    exact List.forall_mem_singleton.2 (Parts.never plain (this ▸ Flips.parts (met.1 φ m)))
  · exact familyBounds_shown plain met.1 (pairGoals_parts met.2)

end ExactRetarget.Checker

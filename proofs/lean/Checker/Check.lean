import Checker.Blocks
import Checker.Generic

/-! # The checker, and the one theorem about it -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat} {P : Problem d f}

def method (P : Problem d f) (stretches : List Decode.Stretch) (unwritten : Bool) (stated : List Bound) : Result Method :=
  match P.mdp, P.blocks, P.generic with
  | none, none, false => .ok (plain P)
  | some M, _, false => Markov.method P M
  | none, some B, false => .ok (Sizes.method P B stretches stated)
  | none, none, true => .ok (Generic.method P)
  | some M, _, true => Generic.forMdp P M unwritten
  | none, some B, true => .ok (Sizes.method P B stretches stated).lowerOnly

theorem method_sound {stretches unwritten stated m} (h : method P stretches unwritten stated = .ok m) : m.Gives P.Satisfies := by
  unfold method at h
  split at h <;> rename_i mdp blocks generic
  · cases h; exact (plain_sound P).mono fun _ shown => shown.satisfies ‹_› ‹_› ‹_›
  · exact (Markov.method_sound h).mono fun _ holds K _ _ laws unseen => by
      simp only [‹P.mdp = _›, generic]; exact ⟨holds.2 K, holds.1 K laws unseen⟩
  · cases h
    exact (Sizes.method_sound _ _).mono fun _ holds K _ _ laws _ => by simpa only [mdp, blocks] using holds K laws
  · cases h
    exact (Generic.method_sound P).mono fun _ holds K _ _ laws unseen => by simp only [mdp, blocks, generic]; exact holds K laws unseen
  · exact (Generic.forMdp_sound h).mono fun _ holds K _ _ laws unseen => by
      simp only [‹P.mdp = _›, generic]; exact holds K laws unseen
  · cases h
    exact (Sizes.method_sound _ _).lowerOnly.mono fun _ holds K _ _ laws _ => by simpa only [mdp, blocks] using holds.2 K laws

def established (results : List (Result (List Bound))) : List Bound := results.flatMap (·.toOption.getD [])

/-- Bounds that go with the verdict, and are not the format's four. -/
def isVerdict (bound : Bound) : Bool := bound matches .simple | .notSimple | .growing ..

/-- The format asks that the stated bounds be the best that the evidence gives. -/
def noWeaker (stated : List Bound) (found : Bound) : Bool :=
  found ∈ [.degreeAtLeast 0, .tendencyAtLeast 0] || isVerdict found || stated.any fun bound =>
    match bound, found with
    | .neverA, .neverA | .neverA, .degreeAtLeast _ | .neverA, .tendencyAtLeast _ => true
    | .degreeAtLeast m, .degreeAtLeast n | .degreeAtMost n, .degreeAtMost m => n ≤ m
    | .tendencyAtLeast m, .tendencyAtLeast n | .tendencyAtMost n, .tendencyAtMost m => n ≤ m
    | _, _ => false

/-- The parts that were not checked; or a refusal. -/
def gaps (c : Certificate) (m : Method) (results : List (Result (List Bound))) : Result (List String) := do
  let inhabitant := at_ "inhabitant" <|
    if c.inhabitant.isNull then expect results.isEmpty "evidence needs an inhabitant" else m.inhabitant c.inhabitant
  let parts := ("inhabitant", inhabitant.map fun _ => []) :: (c.evidence.map kindOf).zip results
  let left ← parts.filterMapM fun
    | (_, .ok _) => .ok none
    | (name, .error (.unconfirmed what)) => .ok (some s!"{name}: {what}")
    | (_, .error (.refused why)) => refuse why
  let found := established results
  expect (found.all (noWeaker c.stated)) "the evidence gives better bounds than the stated ones"
  expect (!left.isEmpty || c.stated.all fun bound => bound ∈ found || isVerdict bound) "the evidence does not give the stated bounds"
  return left

structure Report where
  certificate : Certificate
  /-- Some of the certificate's stated bounds. -/
  confirmed : List Bound
  gaps : List String

def check (bytes : ByteArray) : Result Report := do
  let c ← Decode.certificate bytes
  let m ← method c.problem c.stretches c.unwritten c.stated
  let results := c.evidence.map m.piece
  let left ← gaps c m results
  .ok ⟨c, c.stated.filter (· ∈ established results), left⟩

/-- **Soundness.** Each bound that the checker confirms holds of the problem that it read, in the sense of Spec.lean. -/
theorem check_sound {bytes : ByteArray} {report : Report} (h : check bytes = .ok report) :
    ∀ bound ∈ report.confirmed, report.certificate.problem.Satisfies bound := by
  simp only [check, bind_ok] at h
  obtain ⟨c, _, m, chosen, _, _, h⟩ := h
  cases h
  intro bound confirmed
  obtain ⟨_, listed, given⟩ := List.mem_flatMap.1 (of_decide_eq_true (List.mem_filter.1 confirmed).2)
  obtain ⟨j, -, rfl⟩ := List.mem_map.1 listed
  cases result : m.piece j <;> simp [result, Except.toOption] at given
  exact method_sound chosen j _ result bound given

end ExactRetarget.Checker

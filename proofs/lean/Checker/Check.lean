import Checker.Decode
import Checker.Inhabitant
import Checker.Kinds
import Checker.Mdp

/-! # The checker, and the one theorem about it -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat} {P : Problem d f}

/-- The bounds that these checks gave, and all that follow from them. -/
def established (results : List (Result (List Bound))) : List Bound :=
  results.flatMap fun result => (result.toOption.getD []).flatMap consequences

theorem established_shown {pieces : List (Evidence P)} {bound} (h : bound ∈ established (pieces.map Evidence.check)) :
    Shown P bound := by
  obtain ⟨_, listed, follows⟩ := List.mem_flatMap.1 h
  obtain ⟨e, _, rfl⟩ := List.mem_map.1 listed
  obtain ⟨found, given, follows⟩ := List.mem_flatMap.1 follows
  cases result : e.check <;> simp [result, Except.toOption] at given
  exact consequences_shown (e.sound _ result found given) follows

/-- The format asks that the stated bounds be the best that the evidence gives. -/
def noWeaker (stated : List Bound) (found : Bound) : Bool :=
  found ∈ [.degreeAtLeast 0, .tendencyAtLeast 0, .simple, .notSimple] || stated.any fun bound =>
    match bound, found with
    | .neverA, .neverA | .neverA, .degreeAtLeast _ | .neverA, .tendencyAtLeast _ => true
    | .degreeAtLeast m, .degreeAtLeast n | .degreeAtMost n, .degreeAtMost m => n ≤ m
    | .tendencyAtLeast m, .tendencyAtLeast n | .tendencyAtMost n, .tendencyAtMost m => n ≤ m
    | _, _ => false

/-- The parts that were not checked; or a refusal. -/
def gaps (c : Certificate) (results : List (Result (List Bound))) : Result (List String) := do
  let inhabitant := (inhabited c.problem (!results.isEmpty) c.inhabitant).map fun _ => []
  let parts := ("inhabitant", inhabitant) :: (c.evidence.map (·.name)).zip results
  let left ← parts.filterMapM fun
    | (_, .ok _) => .ok none
    | (name, .error (.unconfirmed what)) => .ok (some s!"{name}: {what}")
    | (name, .error (.refused why)) => refuse s!"{name}: {why}"
  let found := established results
  expect (found.all (noWeaker c.stated)) "the evidence gives better bounds than the stated ones"
  expect (!left.isEmpty || c.stated.all fun bound => bound ∈ found || bound ∈ [.simple, .notSimple])
    "the evidence does not give the stated bounds"
  return left

structure Report where
  certificate : Certificate
  /-- Some of the certificate's stated bounds. -/
  confirmed : List Bound
  gaps : List String

def check (bytes : ByteArray) : Result Report := do
  let c ← Decode.certificate bytes
  Markov.options c.problem
  let results := c.evidence.map Evidence.check
  let left ← gaps c results
  let found := established results
  .ok ⟨c, c.stated.filter fun bound =>
    bound ∈ found || bound = .simple && .neverA ∈ found && Closed.check c.problem, left⟩

/-- **Soundness.** Each bound that the checker confirms holds of the problem that it read, in the sense of Spec.lean. -/
theorem check_sound {bytes : ByteArray} {report : Report} (h : check bytes = .ok report) :
    ∀ bound ∈ report.confirmed, report.certificate.problem.Satisfies bound := by
  simp only [check, bind_ok] at h
  obtain ⟨c, _, _, derived, _, _, h⟩ := h
  cases h
  intro bound confirmed
  have shown : Shown c.problem bound := by
    simp only [List.mem_filter, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at confirmed
    rcases confirmed.2 with found | ⟨⟨rfl, never⟩, closed⟩
    · exact established_shown found
    · exact Closed.simple_of_never closed (established_shown never)
  have options := Markov.options_sound derived
  exact ⟨⟨_, (options _).2 rfl⟩, fun K _ _ laws C unseen hC => (options C).1 hC ▸ shown K laws unseen⟩

end ExactRetarget.Checker

import Checker.Decode
import Checker.Inhabitant
import Checker.Kinds
import Checker.Settings

/-! # What each kind of problem supplies to the checker; and the kind with listed options -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat} {P : Problem d f}

structure Method where
  /-- The format's test, which no bound depends on. -/
  inhabitant : Json → Result Unit
  /-- The bounds that one piece of evidence gives, and all that follow from them. -/
  piece : Json → Result (List Bound)

def Method.Gives (m : Method) (good : Bound → Prop) : Prop := ∀ j bounds, m.piece j = .ok bounds → ∀ bound ∈ bounds, good bound

theorem Method.Gives.mono {m : Method} {good better : Bound → Prop} (h : m.Gives good) (follows : ∀ b, good b → better b) :
    m.Gives better := fun j bounds e b mb => follows b (h j bounds e b mb)

def kindOf (j : Json) : String := (j.get "kind").str.toOption.getD "evidence"

theorem at_ok {α : Type} {place} {x : Result α} {a} : at_ place x = .ok a ↔ x = .ok a := by
  unfold at_; split <;> simp [refuse]

/-- The bounds, and all that follow from them. -/
def following (P : Problem d f) (bounds : List Bound) : List Bound :=
  bounds.flatMap consequences ++ if .neverA ∈ bounds && Closed.check P then [.simple] else []

theorem following_shown {bounds} (h : ∀ b ∈ bounds, Shown P b) : ∀ b ∈ following P bounds, Shown P b := by
  intro b m
  simp only [following, List.mem_append, List.mem_flatMap, List.mem_ite_nil_right, Bool.and_eq_true, decide_eq_true_eq,
    List.mem_singleton] at m
  obtain ⟨a, ma, follows⟩ | ⟨⟨never, closed⟩, rfl⟩ := m
  · exact consequences_shown (h a ma) follows
  · exact Closed.simple_of_never closed (h _ never)

def plain (P : Problem d f) : Method where
  inhabitant j := do inhabited P false (some (← Decode.located d f j))
  piece j := do
    let e ← Decode.evidence P j
    .ok (following P (← at_ (kindOf j) e.check))

theorem plain_sound (P : Problem d f) : (plain P).Gives (Shown P) := by
  intro j bounds h
  simp only [plain, bind_ok, at_ok] at h
  obtain ⟨e, -, found, checked, h⟩ := h
  cases h
  exact following_shown (e.sound found checked)

/-- For a problem with no MDP, no blocks and no generic space. -/
theorem Shown.satisfies {bound} (h : Shown P bound) (mdp : P.mdp = none) (blocks : P.blocks = none) (exact : P.generic = false) :
    P.Satisfies bound := fun K _ _ laws unseen => by simpa [mdp, blocks, exact] using h K laws unseen

end ExactRetarget.Checker

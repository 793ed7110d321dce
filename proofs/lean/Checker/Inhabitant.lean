import Checker.Census

/-! # The format's test that Θ is not empty. No bound depends on it, and the theorem does not speak of it. -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

/-- No form that depends on the point is zero there. -/
def strictly (θ : Point Rat d) : Condition d → Bool
  | .sign _ x c => same x (fun _ => 0) || utility x θ + c != 0
  | .and p q | .or p q => strictly θ p && strictly θ q
  | _ => true

def inhabits (P : Problem d f) (p : Spot d) (v : Point Rat f) : Result Bool := do
  let S := P.space
  let outcomes := List.finRange d
  match S.candidates with
  | .reals =>
    let nearby := strictly (joined p.point v) S.where && outcomes.all fun i => strictly (fun _ => p[i]) S.each
    return filtered { S with distinct := S.distinct && !nearby } v p.point
  | .distribution atoms =>
    let code : Spot d := .of fun i => (outcomes.findIdx fun k => atoms.all fun (_, a) => a k == a i : Nat)
    let some codes := orbitOf P.generators code | .error (.unconfirmed "the space is too large to list")
    let column (i : Fin d) := (outcomes.find? (·.val == p[i])).getD i
    return p ∈ codes && atoms.all fun (_, a) => filtered S v (a ∘ column)
  | .orbit seed =>
    if P.generators.isNone then return p.toList.isPerm (List.ofFn seed) && filtered S v p.point
    return member P (← candidate P) v p
  | _ => return member P (← candidate P) v p

def inhabited (P : Problem d f) (needed : Bool) : Option (Spot d × Spot f) → Result Unit
  | none => require (!needed) "evidence needs an inhabitant"
  | some (p, v) => do require (inRanges P v.point && (← inhabits P p v.point)) "it is not in the space"

end ExactRetarget.Checker

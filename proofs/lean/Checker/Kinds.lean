import Checker.BestCase
import Checker.Corners
import Checker.Counterexample
import Checker.Counts
import Checker.Fractional
import Checker.Kept
import Checker.Orbit
import Checker.Rotation

/-! # The check for each kind of evidence -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat} {P : Problem d f}

def Evidence.name : Evidence P → String
  | .domination _ => "domination" | .family _ => "family" | .cover _ => "cover" | .orbit _ => "orbit"
  | .counterexample _ => "counterexample" | .bestCase => "best-case" | .fractional _ => "fractional"
  | .rotation _ => "rotation" | .closure _ => "closure" | .other name => name

/-- Shapes are read only where A has some weight. With none, a score by rank gives it nothing. -/
def weightless (P : Problem d f) : Bool := !P.options.isEmpty && P.options.all fun o => !o.inA || o.weight = 0

def Evidence.check : Evidence P → Result (List Bound)
  | .domination e => if e.n.isNone && weightless P then BestCase.check P else Domination.check P e
  | .family e => Family.check P e
  | .fractional swaps => Fractional.check P swaps
  | .orbit e => Orbit.check P e
  | .counterexample e => Counterexample.check P e
  | .bestCase => BestCase.check P
  | .rotation e => Rotation.check P e
  | .cover e => match e.pieces with
    | .orbits _ => Counts.check P e
    | .regions tree labels subgroup corners proof => Regions.check P (Corners.sightFor P corners) e tree labels subgroup proof
  | .closure proofs => Kept.check P proofs
  | .other _ => leave "this kind of evidence is not covered"

theorem Evidence.sound (e : Evidence P) : Sound P e.check := by
  unfold Evidence.check
  split
  · split; exact BestCase.sound P; exact Domination.sound P _
  · exact Family.sound P _
  · exact Fractional.sound P _
  · exact Orbit.sound P _
  · exact Counterexample.sound P _
  · exact BestCase.sound P
  · exact Rotation.sound P _
  · split
    · exact Counts.sound P _
    · exact Regions.sound P _ _ _ _ _ _
  · exact Kept.sound P _
  · exact fun _ h => nomatch h

end ExactRetarget.Checker

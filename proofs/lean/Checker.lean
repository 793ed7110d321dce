import Checker.Check
import Checker.ExportWhole

/-! The build fails here if the theorem rests on anything but Lean's three standard axioms. -/

/-- info: 'ExactRetarget.Checker.check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in
#print axioms ExactRetarget.Checker.check_sound

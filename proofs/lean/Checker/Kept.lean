import Checker.OneFamily

/-!
# `closure`

It gives no bound by itself: `simple` rests on `Closed.check`, which decides closure afresh. The proofs are checked so that
a wrong one is refused.
-/

namespace ExactRetarget.Checker

open Spec Linear

variable {d f : Nat}

/-- Those that the format names. For S_d they are a swap, and the cycle through all the outcomes. -/
def namedGenerators (gens : Option (List (Perm d))) : List (Perm d) :=
  let all := List.finRange d
  gens.getD ([all.take 2, all].map fun cycle => (ofMoves (cycle.zip (cycle.rotateLeft 1))).getD .one)

def listable (P : Problem d f) : Bool := f = 0 && !(P.space.candidates matches .reals)

def Kept.check (P : Problem d f) (proofs : List Proof) : Result (List Bound) := do
  if listable P then
    require proofs.isEmpty "a finite space takes no proofs"
    covered (listing P.generators P.space.candidates).isSome "the space is too large to list"
    require (Closed.check P) "a point leaves the space"
  else
    let outside : Fork (d + f) false Bool := do return !(← Linear.guard P .one)
    let goals := namedGenerators P.generators
    proved (goals.length = proofs.length && (goals.zip proofs).all fun (g, proof) =>
      let inside := stays P g
      proves proof (wholeSpace P) fun note R => note.isNone && (outside.throughout R || inside.throughout R)) proofs
    covered (Closed.check P) "the space is not shown to be closed"
  .ok []

theorem Kept.sound (P : Problem d f) (proofs) : Sound P (Kept.check P proofs) := by
  intro bounds h
  unfold check at h
  dsimp only at h
  cases finite : listable P <;> simp only [finite, Bool.false_eq_true, if_true, if_false, bind_ok] at h
  · obtain ⟨_, -, _, -, ⟨⟩⟩ := h; nofun
  · obtain ⟨_, -, _, -, _, -, ⟨⟩⟩ := h; nofun

end ExactRetarget.Checker

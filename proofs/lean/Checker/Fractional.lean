import Checker.Circle
import Checker.Domination

/-! # `fractional`: set A's m outcomes and B's n in a circle. Each turn by m to n places dominates. -/

namespace ExactRetarget.Checker

open Spec Circle

variable {d f : Nat}

/-- The same permutation, read from a table. -/
def tabled (φ : Perm d) : { ψ : Perm d // ψ = φ } :=
  let to := Vector.ofFn φ.to
  let back := Vector.ofFn φ.back
  ⟨⟨fun i => to[i], fun i => back[i], by simp [to, back]⟩, Perm.ext (by simp [to])⟩

/-- The last power of φ, and whether the test holds of each from the first on. -/
def Fractional.powers (φ : Perm d) (test : Perm d → Bool) (first : Nat) : (last : Nat) → Perm d × Bool
  | 0 => (.one, true)
  | k + 1 =>
    let before := powers φ test first k
    let power := (tabled (φ.comp before.1)).1
    (power, before.2 && (k + 1 < first || test power))

theorem Fractional.powers_spec (φ : Perm d) (test first last) : (powers φ test first last).1 = turned φ last ∧
    ((powers φ test first last).2 → ∀ k, 0 < k → first ≤ k → k ≤ last → test (turned φ k)) := by
  induction last with
  | zero => exact ⟨rfl, by omega⟩
  | succ last ih =>
    simp only [powers, (tabled _).2, ih.1, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq]
    refine ⟨rfl, fun h k positive low high => ?_⟩
    by_cases e : k = last + 1
    · exact e ▸ h.2.resolve_left (by omega)
    · exact ih.2 h.1 k positive low (by omega)

def Fractional.byTurns (P : Problem d f) (φ : Element P) (m n : Nat) : Result (List Bound) := do
  let round := (powers φ.1 (fun _ => true) 0 (m + n)).1
  covered (0 < m && m ≤ n && (List.finRange d).all fun i => round.to i = i) "the outcomes of A and B make no circle"
  let copies := (Copied.still P [φ]).isSome
  let exchanges := Copied.exchanges (.of (Shape.setOf P .A)) (.of (Shape.setOf P .B))
  covered (powers φ.1 (fun ψ => copies && exchanges ψ || Domination.turns P [] ψ) m n).2 "the turns are not shown to dominate"
  .ok [.tendencyAtLeast (n / m)]

/-- Swaps of one outcome with others, in this order, give the cycle through them all. -/
def Fractional.cycle {P : Problem d f} (swaps : List (Element P)) : Element P :=
  swaps.foldl (fun φ g => let product := tabled (g.1.comp φ.1); ⟨product.1, product.2.symm ▸ g.2.comp φ.2⟩) ⟨.one, .one⟩

def Fractional.check (P : Problem d f) (swaps : List (Element P)) : Result (List Bound) := do
  let outcomes (side : Choice d → Bool) := (List.finRange d).filter fun i => P.options.any fun o => side o && o.vector i != 0
  let (A, B) := (outcomes (·.inA), outcomes (·.inB))
  require (A.all (· ∉ B) && A.length ≤ B.length) "A and B must have different outcomes, and A no more than B"
  let some first := (List.finRange d).find? (· ∈ A ++ B) | .error (.refused "A and B have no outcome")
  let others := (if first ∈ A then A ++ B else B ++ A).erase first
  let listed : List (Element P) :=
    if full : P.generators.isNone then others.map fun i => ⟨swap first i, Option.isNone_iff_eq_none.1 full ▸ .full⟩
    else others.filterMap fun i => swaps.find? (·.1.to first = i)
  require (listed.length = others.length) "the swaps must join the first outcome to each other one"
  byTurns P (cycle listed) A.length B.length

theorem Fractional.byTurns_sound (P : Problem d f) (φ m n) : Sound P (byTurns P φ m n) := by
  intro bounds h
  simp only [byTurns, bind_ok, covered_ok, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at h
  obtain ⟨_, ⟨⟨positive, order⟩, round⟩, _, each, ⟨⟩⟩ := h
  refine List.forall_mem_singleton.2 fun K _ _ laws _ S hS => ?_
  rw [(powers_spec ..).1] at round
  have turns (j) (low : m ≤ j) (high : j ≤ n) : Turns P (turned φ.1 j) := by
    have h := (powers_spec ..).2 each j (by omega) low high
    simp only [Bool.or_eq_true, Bool.and_eq_true, Option.isSome_iff_exists] at h
    obtain ⟨⟨s, found⟩, h⟩ | h := h
    · obtain ⟨plain, enough, tame⟩ := Copied.still_sound found
      exact (Copied.flips enough (Nat.rec (motive := fun j => Copied.Tame P s (turned φ.1 j)) .one
        (fun _ => (tame φ List.mem_cons_self).comp) j) h).turns plain
    · exact Domination.turns_sound (turned_inGroup φ.2 j) h
  replace turns (j low high) := turns j low high K laws _ S hS
  exact tendency (by obtain ⟨_, _, rfl⟩ := hS; rfl) φ.2 positive order (Perm.ext fun i => round i (List.mem_finRange i))
    (fun θ inΘ a => (turns m (Nat.le_refl _) order θ inΘ a).2.2.2) fun j low high θ inΘ a => (turns j low high θ inΘ a).imp_right And.left

theorem Fractional.sound (P : Problem d f) (swaps) : Sound P (Fractional.check P swaps) := by
  intro bounds h
  obtain ⟨_, -, h⟩ := bind_ok.1 h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 h
    exact byTurns_sound _ _ _ _ _ h
  · cases h

end ExactRetarget.Checker

import Checker.Bandit
import Checker.Closure

/-! # Whether a rational point lies in Θ, and who wins there -/

namespace ExactRetarget.Checker

open Spec Lean.Grind

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {v : Point Rat f}

/-- The parameter that is this one point. -/
noncomputable def atom (p : Spot d) : Parameter K d := single p.point.embed

theorem act_atom (φ : Perm d) (p : Spot d) : φ.act (atom p : Parameter K d) = atom (moved φ p) := by
  rw [atom, atom, Perm.act_single, moved, Spot.point_of]; rfl

theorem atom_eq {p : Spot d} {x : Point Rat d} : (atom p : Parameter K d) = single x.embed ↔ p.point = x :=
  ⟨fun h => Point.embed_inj.1 (single_injective h), fun h => h ▸ rfl⟩

theorem atom_inj {p q : Spot d} : (atom p : Parameter K d) = atom q ↔ p = q :=
  ⟨fun h => Spot.ext (atom_eq.1 h), congrArg _⟩

def same (x y : Point Rat d) : Bool := (List.finRange d).all fun i => x i == y i

@[simp] theorem same_iff {x y : Point Rat d} : same x y ↔ x = y := by simp [same, funext_iff]

def filtered (S : Space d f) (v : Point Rat f) (θ : Point Rat d) : Bool :=
  (List.finRange d).all (fun i => passes (fun _ => θ i) S.each) && passes (joined θ v) S.where &&
    (!S.distinct || (List.finRange d).all fun i => (List.finRange d).all fun j => θ i != θ j || i == j)

theorem filtered_iff (S : Space d f) (θ : Point Rat d) : S.Passes (v.embed : Point K f) θ.embed ↔ filtered S v θ := by
  have each (i) : S.each.Holds (fun _ => (θ.embed : Point K d) i) ↔ _ := passes_iff (K := K) (fun _ => θ i) S.each
  simp only [Space.Passes, each, extend_embed, passes_iff]
  cases h : S.distinct <;> simp [filtered, h, Point.embed, and_assoc, Decidable.imp_iff_not_or]

/-- A test for the candidates. It is a structure so that an orbit is listed once, and not at each call. -/
structure Test (d : Nat) where
  run : Spot d → Bool
  listed : Nat := 0

def candidate (P : Problem d f) : Result (Test d) :=
  match P.space.candidates with
  | .reals => .ok { run := fun _ => true }
  | .grid values => .ok { run := fun p => (List.finRange d).all fun i => p.point i ∈ values }
  | .points listed => .ok { run := fun p => listed.any (same p.point) }
  | .orbit seed =>
    if P.generators.isNone then .ok { run := fun p => p.toList.isPerm (Spot.of seed).toList } else match orbitOf P.generators (.of seed) with
    | some all => .ok { run := (· ∈ all), listed := all.size }
    | none => .error (.unconfirmed "the space is too large to list")
  | .distribution _ => .error (.unconfirmed "orbits of distributions are not covered")

def member (P : Problem d f) (test : Test d) (v : Point Rat f) (p : Spot d) : Bool :=
  filtered P.space v p.point && test.run p

theorem member_iff {test} (h : candidate P = .ok test) (p : Spot d) :
    P.space.Holds (InGroup P.generators) (v.embed : Point K f) (atom p) ↔ member P test v p := by
  rw [member, Bool.and_eq_true, ← filtered_iff (K := K)]
  refine and_congr (by simp only [atom, single_ne_zero, forall_eq]) ?_
  unfold candidate at h
  cases e : P.space.candidates <;> simp only [e] at h ⊢
  case reals => cases h; simpa using ⟨_, rfl⟩
  case grid | points => cases h; simp [atom_eq]
  case distribution => cases h
  case orbit seed =>
    have : (single seed.embed : Parameter K d) = atom (.of seed) := by simp [atom]
    split at h
    · cases h
      simp only [Option.isNone_iff_eq_none.1 ‹_›, InGroup.full, true_and, this, act_atom, atom_inj, List.isPerm_iff, perm_iff]
    split at h <;> cases h
    simp only [decide_eq_true_eq, mem_orbitOf ‹_›, this, act_atom, atom_inj]

def ahead (q : Rat) : Winner := if 0 < q then .A else if q < 0 then .B else .tie

theorem winner_embed (a b : Rat) : winner (embed a : K) (embed b) = ahead (a - b) := by
  simp only [winner, embed_lt, ahead]; grind

theorem favours_single (a b : Point K d → K) (p w) : Favours a b (single p) w ↔ w = winner (a p) (b p) := by
  have only (atoms) : Atoms (single p) atoms ↔ atoms = [p] := by
    simp only [Atoms, single_ne_zero]
    refine ⟨fun ⟨distinct, h⟩ => ?_, by rintro rfl; simp⟩
    match atoms with
    | [] => simp at h
    | [x] => simp [(h x).1 (by simp)]
    | x :: y :: _ => have := h x; have := h y; simp_all
  simp [Favours, only, single, Semiring.one_mul, Semiring.add_zero]

def agreed : List Winner → Option Winner
  | [] => none
  | w :: rest => if rest.all (· = w) then some w else none

theorem mem_agreed {ws w} (h : agreed ws = some w) (w') : w' ∈ ws ↔ w' = w := by
  cases ws <;> simp [agreed] at h; grind

def lone : List (Rat × Point Rat d) → Option (Point Rat d)
  | [(mass, x)] => if mass = 1 then some x else none
  | _ => none

theorem lone_eq {atoms} {x : Point Rat d} (h : lone atoms = some x) : atoms = [(1, x)] := by
  unfold lone at h; split at h <;> simp_all

/-- A rational point, as terms. -/
def numbers (L : Bool) (p : Point Rat d) (v : Point Rat f) (i : Fin (d + f)) : Form 0 L := .number (joined p v i)

def winnerAt (P : Problem d f) (v : Point Rat f) (p : Spot d) : Option Winner :=
  match P.rule with
  | .score .. | .bandit _ | .tree _ => (ruleFork P (numbers P.rule.usesExp p.point v)).run
  | .table rows => agreed ((rows.filter (same p.point ·.1)).map fun row => ahead (row.2.1 - row.2.2))
  | .listed seen =>
    if seen.all (lone ·.1 |>.isSome) then
      agreed ((seen.filter fun row => (lone row.1).any (same p.point) && same v row.2.1).map (·.2.2))
    else none

variable [Exp K]

theorem numbers_read {L} (laws : L = true → ExpLaws K) (p : Point Rat d) :
    Linear.Reads (⟨Fin.elim0, laws⟩ : Place K 0 L) (numbers L p v) p.embed v.embed := (extend_embed p v).symm

theorem wins_iff (laws : P.rule.usesExp → ExpLaws K) {p w} (h : winnerAt P v p = some w) (w') :
    P.rule.Wins P.options (v.embed : Point K f) (atom p) w' ↔ w' = w := by
  have ran (h : (ruleFork P (numbers P.rule.usesExp p.point v)).run = some w) :=
    ruleFork_gives (numbers_read laws p.point) (Linear.Fork.run_gives h)
  unfold winnerAt at h
  generalize (ruleFork P (numbers P.rule.usesExp p.point v)).run = result at h ran
  cases e : P.rule <;> simp only [e, Rule.Wins, who] at h ran ⊢
  case score | bandit => rw [atom, favours_single, ran h]
  case table rows =>
    simp only [← mem_agreed h, atom_eq, winner_embed, List.mem_map, List.mem_filter, same_iff]
    exact ⟨fun ⟨x, a, b, m, e, h⟩ => ⟨_, ⟨m, e⟩, h.symm⟩, fun ⟨(x, a, b), ⟨m, e⟩, h⟩ => ⟨x, a, b, m, e, h.symm⟩⟩
  case tree seen =>
    rw [← ran h]
    exact ⟨fun ⟨_, e, h⟩ => single_injective e ▸ h, fun h => ⟨_, rfl, h⟩⟩
  case listed seen =>
    obtain ⟨singles, h⟩ := Option.ite_none_right_eq_some.1 h
    have reads (row) (m : row ∈ seen) : (lone row.1).any (same p.point) ↔
        (atom p : Parameter K d) = fun q => (row.1.map fun (mass, x) => mass * single x.embed q).sum := by
      obtain ⟨x, hx⟩ := Option.isSome_iff_exists.1 (List.all_eq_true.1 singles row m)
      rw [hx, lone_eq hx]
      simpa [Rat.add_zero] using (atom_eq (K := K)).symm
    simp only [← mem_agreed h, List.mem_map, List.mem_filter, Bool.and_eq_true, same_iff, Point.embed_inj]
    exact ⟨fun ⟨_, _, m, e, h⟩ => ⟨_, ⟨m, (reads _ m).2 h, e⟩, rfl⟩,
      fun ⟨(x, a, b), ⟨m, h, e⟩, hw⟩ => ⟨x, a, hw ▸ m, e, (reads _ m).1 h⟩⟩

end ExactRetarget.Checker

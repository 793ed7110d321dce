import Checker.Arms
import Checker.Evened
import Checker.FamilyBounds

/-! # Domination for a distribution: f(A) at ψ·θ is at most f(B) at θ for each atom, and so on average -/

namespace ExactRetarget.Checker.Averages

open Spec Shape Linear
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat} {P : Problem d f} {ψ : Perm d}

def Rises (P : Problem d f) (ψ : Perm d) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ (v : Point K f) p,
    Allowed P v p → Allowed P v (ψ.move p) → (shares P v (ψ.move p)).1 ≤ (shares P v p).2

def asWritten (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bool :=
  match P.rule with
  | .score a b => weighted P && Shape.rises (given P) (bridge P mixtures ψ) a b
  | .bandit b => Arms.rises P b ψ
  | _ => false

theorem asWritten_rises {mixtures} (h : asWritten P mixtures ψ) : Rises P ψ := by
  intro K _ _ laws v p here there
  unfold asWritten at h
  split at h <;> rename_i rule
  · obtain ⟨w, h⟩ := Bool.and_eq_true_iff.1 h
    have named (side p) : (scene P.options P.options v p).withX side = scene (setOf P side) P.options v p := by
      simp only [scene, Scene.withX]; congr; funext s; cases s <;> rfl
    have := rises_le (given_fits laws w there) (given_fits laws w here) (bridge_spans here there _) h
    rw [named, named] at this
    simp only [shares, rule, value_eq]; exact this
  · simpa only [shares, rule] using Arms.rises_le h here.1 p
  · cases h

def rises (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bool :=
  asWritten P mixtures ψ || (Evened.unitOf P).any fun unit => asWritten (Evened.problem P unit) mixtures ψ

theorem rises_sound {mixtures} (h : rises P mixtures ψ) : Rises P ψ := by
  refine (Bool.or_eq_true_iff.1 h).elim asWritten_rises fun h K _ _ laws v p => ?_
  obtain ⟨unit, found, h⟩ := (Option.any_eq_true ..).1 h
  rw [← (Evened.shares_cut (Evened.unitOf_cuts found)).1, ← (Evened.shares_cut (Evened.unitOf_cuts found)).1]
  exact asWritten_rises h K laws v p

/-- The problem on a grid that holds every atom. -/
def onGrid (P : Problem d f) (atoms : List (Rat × Point Rat d)) : Problem d f :=
  { P with space := { P.space with candidates := .grid (atoms.flatMap fun x => List.ofFn x.2) } }

def dominates (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bool :=
  (P.rule matches .score .. | .bandit _) && (atomsOf P).any fun atoms =>
    Proper (.of atoms) && keepsWhere P ψ && rises (onGrid P atoms) mixtures ψ && rises (onGrid P atoms) mixtures ψ.inv

theorem proper_move {xs : Masses d} (h : Proper xs) (φ : Perm d) : Proper (xs.move φ) := by
  have one (p q) : moved φ p = moved φ q ↔ p = q := ⟨fun e => by
    simpa [← moved_comp, show φ.inv.comp φ = .one from Perm.ext φ.back_to] using congrArg (moved φ.inv) e, congrArg _⟩
  simpa only [Proper, Masses.move, massAt, List.Nodup, List.map_map, List.pairwise_map, List.forall_mem_map, Function.comp_def, Ne, one]
    using h

omit [Exp K] in
theorem expected_le {xs : Masses d} (proper : Proper xs) {a b : Point K d → K} (h : ∀ x ∈ xs, a x.2.point.embed ≤ b x.2.point.embed) :
    expected xs a ≤ expected xs b := by
  rw [← OrderedAdd.sub_nonneg_iff, expected, expected, ← sum_minus]
  exact (Signs.hold_sum_orZero (s := .weak true false) fun x m => Signs.hold_weak (fun _ => OrderedAdd.sub_nonneg_iff.2
    (OrderedRing.mul_le_mul_of_nonneg_left (h x m) (Std.le_of_lt (embed_pos (proper.2 x m).1)))) nofun).nonneg rfl

omit [Exp K] in
theorem expected_move (xs : Masses d) (a : Point K d → K) : expected (xs.move ψ) a = expected xs fun p => a (ψ.move p) := by
  simp only [expected, Masses.move, List.map_map, Function.comp_def, moved, Spot.point_of]; rfl

theorem dominates_turns {mixtures} (inG : InGroup P.generators ψ) (h : dominates P mixtures ψ) : Turns P ψ := by
  simp only [dominates, Bool.and_eq_true, Option.any_eq_true, decide_eq_true_eq] at h
  obtain ⟨averaged, atoms, found, ⟨⟨proper, keeps⟩, forth⟩, back⟩ := h
  have kind := atomsOf_some found
  rintro K _ _ laws unseen _ ⟨v, ranges, rfl⟩ θ inΘ wins
  have stays := Closed.evidently_sound (by simp only [Closed.evidently, keeps, kind]; rfl) inG inΘ
  have listed := inΘ.2
  simp only [kind, mixture_of, act_mixture] at listed
  obtain ⟨φ, -, rfl⟩ := listed
  replace proper := proper_move proper φ
  have allowed (x) (m : x ∈ (Masses.of atoms).move φ) : Allowed (onGrid P atoms) v (x.2.point.embed : Point K d) := by
    refine ⟨ranges, fun q e => single_ne_zero.1 e ▸ inΘ.1 _ ?_, _, fun i => ?_, rfl⟩
    · rw [mixture_at, (proper.2 x m).2]; exact Rat.ne_of_gt (proper.2 x m).1
    · simp only [Masses.of, Masses.move, List.map_map, List.mem_map] at m
      obtain ⟨y, m, rfl⟩ := m
      exact List.mem_flatMap.2 ⟨y, m, by simp [moved, Perm.move]⟩
  generalize (Masses.of atoms).move φ = xs at *
  have image (x m) := (allowed x m).move (P := onGrid P atoms) inG keeps
  have a := expected_le proper (a := fun p => (shares P v (ψ.move p)).1) (b := fun p => (shares P v p).2)
    fun x m => rises_sound forth K laws v _ (allowed x m) (image x m)
  have b := expected_le proper (a := fun p => (shares P v p).1) (b := fun p => (shares P v (ψ.move p)).2) fun x m => by
    have := rises_sound back K laws v _ (image x m) (by rw [inv_move]; exact allowed x m)
    rwa [inv_move] at this
  have only {ys} (proper : Proper ys) (w) : (setting P unseen v).Wins w (mixture ys) ↔
      winner (expected ys (shares P v · |>.1)) (expected ys (shares P v · |>.2)) = w := by
    simp [setting, wins_mixture proper averaged, eq_comm]
  have here := (only proper _).1 wins
  have there := winner_B.2 (Std.lt_of_le_of_lt a (Std.lt_of_lt_of_le (winner_A.1 here) b))
  refine ⟨stays, ?_⟩
  show (setting P unseen v).Wins _ _ ∧ ¬(setting P unseen v).Wins _ _ ∧ ¬(setting P unseen v).Wins _ _
  simp [act_mixture, only proper, only (proper_move proper ψ), expected_move, here, there]

end ExactRetarget.Checker.Averages

import Checker.Mdp.Sums
import Checker.Census

/-! # A stationary policy's visits: they are unique, depend only on the states that it gets to, and can be computed -/

namespace ExactRetarget.Checker.Markov

open Spec
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {start : Fin M.n} {x y : Point K M.n}

/-- The number of an action for each state. -/
abbrev Decision (n : Nat) := Fin n → Nat

def Legal (M : Mdp d f) (s : Fin M.n) (k : Nat) : Prop := M.actions s = [] ∨ k < (M.actions s).length

instance (s k) : Decidable (Legal M s k) := decidable_of_iff ((M.actions s).isEmpty ∨ k < (M.actions s).length) (by simp [Legal])

theorem legal_zero (s) : Legal M s 0 := by cases h : M.actions s <;> simp [Legal, h]

def matrix (M : Mdp d f) (a : Decision M.n) : Matrix M.n := fun s => M.move s (a s)

def stochastic (M : Mdp d f) : Bool :=
  (List.finRange M.n).all fun s => (M.actions s).all fun p => total p = 1 && (List.finRange M.n).all (0 ≤ p ·)

structure Proper (M : Mdp d f) (v : Point K f) : Prop where
  rows : stochastic M
  discount : ∀ γ, M.criterion = .discounted γ → 0 ≤ γ.elim embed v ∧ γ.elim embed v < 1

theorem move_total (h : stochastic M) (s k) :
    (∀ next, 0 ≤ M.move s k next) ∧ total (M.move s k) = if k < (M.actions s).length then 1 else 0 := by
  simp only [stochastic, List.all_eq_true, List.mem_finRange, Bool.and_eq_true, decide_eq_true_eq, true_implies] at h
  by_cases lt : k < (M.actions s).length <;> simp [Mdp.move, lt, total_zero]
  exact (h s _ (List.getElem_mem lt)).symm

theorem substochastic (h : stochastic M) (a) : Substochastic (matrix M a) := fun s =>
  ⟨(move_total h s _).1, by rw [matrix, (move_total h s _).2]; split <;> decide⟩

theorem Proper.contracts (h : Proper M v) {γ} (e : M.criterion = .discounted γ) (a) : Contracts (matrix M a) (γ.elim embed v) :=
  ⟨substochastic h.rows a, (h.discount γ e).1, (h.discount γ e).2⟩

def stationary (M : Mdp d f) : Bool := !(M.criterion matches .finalState _)

/-- The visits of a stationary policy. -/
abbrev Steady (M : Mdp d f) (v : Point K f) (start : Fin M.n) (a : Decision M.n) := M.Visits v start fun _ => a

theorem steady_of_visits (h : stationary M) {π} (visits : M.Visits v start π x) : Steady M v start (π 0) x := by
  have := visits.2
  have : π = fun _ => π 0 := by
    cases e : M.criterion <;> simp only [e, stationary] at this h
    case finalState => cases h
    all_goals exact funext this.1
  rw [this] at visits; exact visits

theorem Steady.solves {a γ} (h : Steady M v start a x) (e : M.criterion = .discounted γ) :
    Solves (matrix M a) (γ.elim embed v) (unit start).embed x := by have := h.2; simp only [e] at this; exact this.2

theorem Steady.tends {a} (h : Steady M v start a x) (e : M.criterion = .average) : ∃ y : Point Rat M.n, x = y.embed ∧
    ∀ s, Tends (fun n => ((List.range n).map fun t => M.state start (fun _ => a) t s).sum / n) (y s) := by
  have := h.2; simp only [e] at this; exact this.2

theorem steady_of_solves {a γ} (legal : ∀ s, Legal M s (a s)) (e : M.criterion = .discounted γ)
    (h : Solves (matrix M a) (γ.elim embed v) (unit start).embed x) : Steady M v start a x :=
  ⟨fun _ => legal, by simp only [e]; exact ⟨fun _ => trivial, h⟩⟩

theorem Steady.unique (proper : Proper M v) {a} (hx : Steady M v start a x) (hy : Steady M v start a y) : x = y := by
  cases e : M.criterion
  · exact (proper.contracts e a).unique (hx.solves e) (hy.solves e)
  · obtain ⟨p, rfl, hp⟩ := hx.tends e
    obtain ⟨q, rfl, hq⟩ := hy.tends e
    exact congrArg _ (funext fun s => tends_unique (hp s) (hq s))
  · have a := hx.2; have b := hy.2
    simp only [e] at a b; rw [a, b]

/-- The policy does not leave these states. -/
def Confined (M : Mdp d f) (start : Fin M.n) (a : Decision M.n) (R : Fin M.n → Prop) : Prop :=
  R start ∧ ∀ s, R s → ∀ next, M.move s (a s) next ≠ 0 → R next

theorem total_congr {x y : Point Rat n} (h : ∀ i, x i = y i) : total x = total y := congrArg _ (funext h)

theorem Confined.state {a R} (h : Confined M start a R) (t s) (out : ¬R s) : M.state start (fun _ => a) t s = 0 := by
  induction t generalizing s with
  | zero => exact if_neg fun (e : s = start) => out (e ▸ h.1)
  | succ t ih =>
    refine (total_congr fun u => ?_).trans total_zero
    by_cases inside : R u
    · rw [Decidable.of_not_not (mt (h.2 u inside s) out), Rat.mul_zero]
    · rw [ih u inside, Rat.zero_mul]

theorem state_nonneg (h : stochastic M) (π t s) : 0 ≤ M.state start π t s := by
  induction t generalizing s with
  | zero => simp only [Mdp.state, unit]; split <;> decide
  | succ t ih => exact total_zero (d := M.n) ▸ total_le fun u => Rat.mul_nonneg (ih u) ((move_total h u _).1 s)

theorem total_unit (s : Fin n) (x : Point Rat n) : (total fun i => unit s i * x i) = x s := by
  let _ : OrderedField Rat := {}
  exact (tot_only (K := Rat) s fun i ne => by simp [unit, ne]).trans (by simp [unit])

/-- A bound at every step is a bound on the average. -/
theorem average_within {x : Nat → Point Rat n} {y r : Point Rat n} {c : Rat}
    (limit : ∀ s, Tends (fun k => ((List.range k).map fun t => x t s).sum / k) (y s))
    (step : ∀ t, (total fun s => r s * x t s) ≤ c) : (total fun s => r s * y s) ≤ c :=
  average_le (H := fun _ => 0) limit (fun _ => Rat.le_refl) fun t => by have := step t; clear step limit; grind

theorem unit_nonneg (s i : Fin n) : 0 ≤ ((unit s).embed : Point K n) i := embed_nonneg (by simp only [unit]; split <;> decide)

theorem Steady.nonneg (proper : Proper M v) {a} (h : Steady M v start a x) (s) : 0 ≤ x s := by
  cases e : M.criterion
  · exact (proper.contracts e a).nonneg (h.solves e) (unit_nonneg _) s
  · obtain ⟨p, rfl, hp⟩ := h.tends e
    have := average_within (r := fun i => -1 * unit s i) (c := 0) hp fun t => by
      have := state_nonneg (start := start) proper.rows (fun _ => a) t s
      simp only [Rat.mul_assoc, total_mul, total_unit]; clear hp; grind
    simp only [Rat.mul_assoc, total_mul, total_unit] at this
    exact embed_nonneg (by clear hp; grind)
  · have := h.2; simp only [e] at this; exact this ▸ embed_nonneg (state_nonneg proper.rows ..)

theorem Steady.support (proper : Proper M v) {a R} (h : Steady M v start a x) (c : Confined M start a R) (s) (out : ¬R s) :
    x s = 0 := by
  refine Std.le_antisymm ?_ (h.nonneg proper s)
  cases e : M.criterion
  · exact Std.le_of_eq ((proper.contracts e a).support (h.solves e) (unit_nonneg _)
      (fun u out => (congrArg embed (c.state 0 u out)).trans embed_zero) c.2 s out)
  · obtain ⟨p, rfl, hp⟩ := h.tends e
    have := average_within (r := unit s) (c := 0) hp fun t => by rw [total_unit, c.state t s out]; exact Rat.le_refl
    exact embed_zero (K := K) ▸ embed_le.2 (total_unit s p ▸ this)
  · have := h.2; simp only [e] at this; rw [this, Point.embed, c.state _ s out, embed_zero]; exact Std.le_refl _

theorem Steady.congr (proper : Proper M v) {a b : Decision M.n} {R} (h : Steady M v start a x) (c : Confined M start a R)
    (legal : ∀ s, Legal M s (b s)) (agree : ∀ s, R s → M.move s (a s) = M.move s (b s)) : Steady M v start b x := by
  have states (t) : M.state start (fun _ => b) t = M.state start (fun _ => a) t := by
    induction t with
    | zero => rfl
    | succ t ih =>
      refine funext fun next => total_congr fun u => ?_
      by_cases inside : R u
      · rw [ih, agree u inside]
      · rw [ih, c.state t u inside, Rat.zero_mul, Rat.zero_mul]
  have flows (next) : dot (fun s => M.move s (b s) next) x = dot (fun s => M.move s (a s) next) x := tot_congr fun u => by
    by_cases inside : R u
    · simp only [agree u inside]
    · rw [h.support proper c u inside, Semiring.mul_zero, Semiring.mul_zero]
  exact ⟨fun _ => legal, by simpa only [states, flows] using h.2⟩

/-! ## Computing them -/

/-- Gauss–Jordan elimination. Nothing is proved of it, since its answer is tested. -/
def solve {α : Type} [Inhabited α] [BEq α] [OfNat α 0] [Sub α] [Mul α] [Div α] (n : Nat) (rows : Array (Array α)) : Array α := Id.run do
  let mut (rows, solution, pivots) := (rows, Array.replicate n (0 : α), #[])
  for column in [0:n] do
    let top := pivots.size
    let some r := (List.range' top (rows.size - top)).find? (rows[·]![column]! != 0) | continue
    let lead := rows[r]![column]!
    let pivot := rows[r]!.map fun x => if x == 0 then x else x / lead
    rows := (rows.set! r rows[top]!).map fun row =>
      let c := row[column]!
      if c == 0 then row else row.zipWith (fun x y => if y == 0 then x else x - c * y) pivot
    (rows, pivots) := (rows.set! top pivot, pivots.push column)
  for (column, r) in pivots.zipIdx do solution := solution.set! column rows[r]![n]!
  return solution

/-- A stationary policy, and the states that it gets to. -/
structure Plan (n : Nat) where
  action : Vector Nat n
  states : List (Fin n)

def Plan.decision (p : Plan n) : Decision n := fun s => p.action[s]

/-- The values that were found for these states, and 0 elsewhere. -/
def spread {α : Type} (zero : α) (states : List (Fin n)) (found : List α) : Vector α n :=
  (states.zip found).foldl (fun x (s, c) => x.set s c) (.replicate n zero)

/-- x·P, quickly where x is 0. -/
def flow (P : Matrix n) (x : Point Rat n) (next : Fin n) : Rat := utility x (P · next)

theorem utility_total (x θ : Point Rat n) : utility x θ = total fun i => x i * θ i :=
  total_congr fun i => by split <;> simp [*]

theorem flow_push (P : Matrix n) (x) : flow P x = push P x := funext fun _ => utility_total ..

theorem dot_flow {m : Nat} (c : Point Rat m) (x : Point Rat m) : dot c (x.embed : Point K m) = embed (utility x c) := by
  rw [dot_embed, utility_total, utility_total]; simp only [Rat.mul_comm]

/-- The discount is the rational γ. -/
def Rate (M : Mdp d f) (v : Point K f) (γ : Rat) : Prop := ∀ g, M.criterion = .discounted g → g.elim embed v = (embed γ : K)

def visits (M : Mdp d f) (γ : Rat) (start : Fin M.n) (p : Plan M.n) : Option (Spot M.n) :=
  let P := matrix M p.decision
  let R := p.states.toArray
  let equation (c : Rat) (next) := R.map fun s => let q := P s next; if q = 0 then unit s next else unit s next - c * q
  match M.criterion with
  | .discounted _ =>
    let x : Spot M.n := spread 0 p.states (solve R.size (R.map fun s => (equation γ s).push (unit start s))).toList
    if ∀ s, x.point s = unit start s + γ * flow P x.point s then some x else none
  | .average =>
    let found := (solve (2 * R.size) (R.map (fun s => equation 1 s ++ .replicate (R.size + 1) 0) ++
      R.map fun s => (equation 0 s ++ equation 1 s).push (unit start s))).toList
    let x : Spot M.n := spread 0 p.states found
    let w : Spot M.n := spread 0 p.states (found.drop R.size)
    if same (flow P x.point) x.point ∧ ∀ s, unit start s = x.point s + w.point s - flow P w.point s then some x else none
  | .finalState _ => none

theorem visits_sound (rows : stochastic M) {γ p found} (rate : Rate M v γ) (legal : ∀ s, Legal M s (p.decision s))
    (h : visits M γ start p = some found) : Steady M v start p.decision found.point.embed := by
  unfold visits at h
  cases e : M.criterion <;> simp only [e, reduceCtorEq] at h <;>
    obtain ⟨tested, same⟩ := Option.ite_none_right_eq_some.1 h <;> rw [Option.some.inj same] at tested
  · refine steady_of_solves legal e fun s => ?_
    rw [rate _ e, dot_flow, Point.embed, Point.embed, ← embed_mul, ← embed_add]
    exact congrArg _ (tested s)
  · have states (t) : M.state start (fun _ => p.decision) t = after (matrix M p.decision) (unit start) t := by
      induction t with
      | zero => rfl
      | succ t ih => simp only [Mdp.state, after, ih]; rfl
    refine ⟨fun _ => legal, ?_⟩
    simp only [e, states, flow_push] at tested ⊢
    exact ⟨fun _ => trivial, _, rfl, average_tends (substochastic rows _) (same_iff.1 tested.1) tested.2⟩

end ExactRetarget.Checker.Markov

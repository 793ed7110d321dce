import Checker.Evidence

/-! # Linear equations give a stationary policy's average visits -/

namespace ExactRetarget.Checker.Markov

open Spec

variable {d : Nat}

theorem total_succ (x : Fin (d + 1) → Rat) : total x = x 0 + total fun i => x i.succ := by simp [total, List.ofFn_succ]

@[simp] theorem total_none (x : Fin 0 → Rat) : total x = 0 := by simp [total]

theorem total_add (x y : Fin d → Rat) : total (fun i => x i + y i) = total x + total y := by
  induction d <;> simp only [total_succ, total_none, *] <;> grind

theorem total_mul (c : Rat) (x : Fin d → Rat) : total (fun i => c * x i) = c * total x := by
  induction d <;> simp only [total_succ, total_none, *] <;> grind

theorem total_zero : total (fun _ : Fin d => 0) = 0 := by simpa using total_mul (d := d) 0 fun _ => 0

theorem total_le {x y : Fin d → Rat} (h : ∀ i, x i ≤ y i) : total x ≤ total y := by
  induction d with
  | zero => simp
  | succ d ih => have := ih fun i => h i.succ; have := h 0; simp only [total_succ]; grind

theorem le_total {x : Fin d → Rat} (h : ∀ i, 0 ≤ x i) (i) : x i ≤ total x := by
  induction d with
  | zero => exact i.elim0
  | succ d ih =>
    have rest := total_zero ▸ total_le fun i : Fin d => h i.succ
    have := h 0
    rw [total_succ]
    cases i using Fin.cases with
    | zero => clear ih h; grind
    | succ i => have := ih (fun i => h i.succ) i; clear ih h; grind

theorem total_swap {n : Nat} (x : Fin n → Fin d → Rat) : total (fun j => total (x · j)) = total fun i => total (x i) := by
  induction n with
  | zero => simp [total_zero]
  | succ n ih => simp only [total_succ (d := n), total_add, ih]

abbrev Matrix (d : Nat) := Fin d → Point Rat d

/-- x·P. -/
def push (P : Matrix d) (x : Point Rat d) : Point Rat d := fun next => total fun s => x s * P s next

def after (P : Matrix d) (x : Point Rat d) : Nat → Point Rat d
  | 0 => x
  | t + 1 => push P (after P x t)

def Substochastic (P : Matrix d) : Prop := ∀ s, (∀ next, 0 ≤ P s next) ∧ total (P s) ≤ 1

instance (P : Matrix d) : Decidable (Substochastic P) := by unfold Substochastic; infer_instance

variable {P : Matrix d} {e u v w : Point Rat d}

theorem bounded (h : Substochastic P) (x : Point Rat d) : ∃ B, ∀ t s, -B ≤ after P x t s ∧ after P x t s ≤ B := by
  let y (s) := max (x s) (-x s)
  have dominated (t) : (∀ s, -1 * after P y t s ≤ after P x t s ∧ after P x t s ≤ after P y t s) ∧
      total (after P y t) ≤ total y := by
    induction t with
    | zero => exact ⟨fun s => by simp only [after, y]; grind, Rat.le_refl⟩
    | succ t ih =>
      refine ⟨fun next => ⟨?_, ?_⟩, Rat.le_trans ?_ ih.2⟩
      · simp only [after, push, ← total_mul, ← Rat.mul_assoc]
        exact total_le fun s => Rat.mul_le_mul_of_nonneg_right (ih.1 s).1 ((h s).1 next)
      · exact total_le fun s => Rat.mul_le_mul_of_nonneg_right (ih.1 s).2 ((h s).1 next)
      · refine Rat.le_trans (Std.le_of_eq (total_swap fun s next => after P y t s * P s next)) (total_le fun s => ?_)
        rw [total_mul]
        simpa using Rat.mul_le_mul_of_nonneg_left (h s).2 (by have := ih.1 s; grind : 0 ≤ after P y t s)
  refine ⟨total y, fun t s => ?_⟩
  obtain ⟨between, small⟩ := dominated t
  have := le_total (x := after P y t) (fun s => by have := between s; grind) s
  have := between s
  grind

theorem unrolled {c : Rat} (fixed : push P u = u) (h : ∀ s, e s = u s + w s - c * push P w s) (t s) :
    after P e t s = u s + after P w t s - c * after P w (t + 1) s := by
  induction t generalizing s with
  | zero => exact h s
  | succ t ih =>
    have this (i) : after P e t i * P i s = u i * P i s + after P w t i * P i s + -c * (after P w (t + 1) i * P i s) := by
      rw [ih]; grind
    have moved : after P e (t + 1) s = push P u s + after P w (t + 1) s + -c * after P w (t + 1 + 1) s := by
      show total _ = _
      simp only [this, total_add, total_mul]; rfl
    rw [moved, fixed]; grind

theorem tends_of_bound {a : Nat → Rat} {limit c B : Rat} (positive : 0 < c)
    (h : ∀ n : Nat, 0 < n → -B ≤ n * c * (a n - limit) ∧ n * c * (a n - limit) ≤ B) : Tends a limit := by
  intro ε small
  refine ⟨(B / (c * ε)).floor.toNat + 1, fun n large => ?_⟩
  have : (((B / (c * ε)).floor + 1 : Int) : Rat) ≤ (n : Int) := Rat.intCast_le_intCast.2 (by omega)
  have far := (Rat.div_lt_iff (Rat.mul_pos positive small)).1
    (Std.lt_of_lt_of_le (Rat.lt_floor_add_one _) (Rat.intCast_natCast n ▸ this))
  have scale : 0 < n * c := Rat.mul_pos (Rat.natCast_pos.2 (by omega)) positive
  have := h n (by omega)
  clear h large
  exact ⟨(Rat.mul_lt_mul_left scale).1 (by grind), (Rat.mul_lt_mul_left scale).1 (by grind)⟩

theorem tends_unique {a : Nat → Rat} {x y : Rat} (hx : Tends a x) (hy : Tends a y) : x = y := by
  have below {x y : Rat} (hx : Tends a x) (hy : Tends a y) : ¬x < y := fun less => by
    obtain ⟨M, hM⟩ := hx ((y - x) / 2) (by grind)
    obtain ⟨N, hN⟩ := hy ((y - x) / 2) (by grind)
    have := hM (M + N) (by omega); have := hN (M + N) (by omega)
    grind
  have := below hx hy; have := below hy hx
  grind

theorem sum_succ (a : Nat → Rat) (n : Nat) : ((List.range (n + 1)).map a).sum = ((List.range n).map a).sum + a n := by
  simp [List.range_succ, Rat.add_zero]

theorem average_tends (h : Substochastic P) (fixed : push P v = v) (excess : ∀ s, e s = v s + w s - push P w s) (s) :
    Tends (fun n => ((List.range n).map fun t => after P e t s).sum / n) (v s) := by
  have sums (n : Nat) : ((List.range n).map fun t => after P e t s).sum = n * v s + w s - after P w n s := by
    induction n with
    | zero => simp [after]; grind
    | succ n ih => rw [sum_succ, ih, unrolled (e := e) (c := 1) (w := w) fixed (by simpa using excess)]; grind
  obtain ⟨B, bound⟩ := bounded h w
  refine tends_of_bound (c := 1) (B := B + B) (by decide) fun n positive => ?_
  have ne : (n : Rat) ≠ 0 := Rat.ne_of_gt (Rat.natCast_pos.2 positive)
  have : n * 1 * ((n * v s + w s - after P w n s) / n - v s) = w s - after P w n s := by grind
  simp only [sums, this]
  have first : -B ≤ w s ∧ w s ≤ B := bound 0 s
  have := bound n s
  clear sums bound excess; grind

end ExactRetarget.Checker.Markov

import Checker.Scenes

/-! # Options as short lists, so that moving one costs no pass over the outcomes -/

namespace ExactRetarget.Checker.Shape

open Spec

variable {K : Type} [OrderedField K] {d : Nat} {ψ χ : Perm d} {xs ys : List (Choice d)}

abbrev Sparse (d : Nat) := List (List (Fin d × Rat) × Rat × Rat)

def Sparse.of (options : List (Choice d)) : Sparse d := options.map (written .one)

def Sparse.first : List (Fin d × Rat) × Rat × Rat → Nat
  | ((i, _) :: _, _) => i
  | _ => 0

/-- Without one copy of x, if it has one. The first outcomes are compared first, which is far quicker. -/
def Sparse.without (x : List (Fin d × Rat) × Rat × Rat) (k : Nat) : Sparse d → Option (Sparse d)
  | [] => none
  | y :: rest => bif k.beq (first y) && x = y then some rest else (without x k rest).map (y :: ·)

def Sparse.fits : Sparse d → Sparse d → Bool
  | [], _ => true
  | x :: xs, ys => (without x (first x) ys).any (fits xs)

theorem Sparse.fits_perm {xs ys : Sparse d} (h : fits xs ys) : ∃ rest, (xs ++ rest).Perm ys := by
  have removed {x k} {ys zs : Sparse d} (h : without x k ys = some zs) : (x :: zs).Perm ys := by
    induction ys generalizing zs with
    | nil => cases h
    | cons y rest ih =>
      rw [without, cond_eq_ite] at h
      split at h
      · rename_i same; cases h; rw [of_decide_eq_true (Bool.and_eq_true_iff.1 same).2]
      · obtain ⟨_, e, rfl⟩ := Option.map_eq_some_iff.1 h
        exact (List.Perm.swap ..).trans ((ih e).cons y)
  induction xs generalizing ys with
  | nil => exact ⟨ys, .refl _⟩
  | cons x xs ih =>
    obtain ⟨_, e, h⟩ := (Option.any_eq_true ..).1 h
    exact (ih h).imp fun _ p => (p.cons x).trans (removed e)

/-- Whether the first at ψ·θ lies in the second at θ. -/
def Sparse.lies (ψ : Perm d) (xs ys : Sparse d) : Bool :=
  fits (xs.map fun o => (quicksort (·.1 < ·.1) o.1.length (o.1.map fun entry => (ψ.back entry.1, entry.2)), o.2)) ys

theorem Sparse.inside (h : lies ψ (of xs) (of ys)) (p : Point K d) : Inside (xs.map (seen (ψ.move p))) (ys.map (seen p)) := by
  obtain ⟨rest, e⟩ := fits_perm h
  have moved (o : List (Fin d × Rat) × Rat × Rat) :
      read p (quicksort (·.1 < ·.1) o.1.length (o.1.map fun entry => (ψ.back entry.1, entry.2)), o.2) = read (ψ.move p) o := by
    simp only [read, sum_permuted (quicksort_perm ..), List.map_map]; rfl
  have same (q : Point K d) : Perm.one.move q = q := rfl
  exact ⟨rest.map (read p), by simpa only [of, List.map_append, List.map_map, Function.comp_def, moved, read_written, same] using e.map (read p)⟩

/-- These options have the same utilities at ψ·θ as at θ, in some order. -/
def Keeps (ψ : Perm d) (xs : List (Choice d)) : Prop :=
  ∀ (K : Type) [OrderedField K] (p : Point K d), (xs.map (seen (ψ.move p))).Perm (xs.map (seen p))

theorem Sparse.keeps (h : lies ψ (of xs) (of xs)) : Keeps ψ xs := fun _ _ p => by
  obtain ⟨rest, e⟩ := inside h p
  obtain rfl : rest = [] := List.length_eq_zero_iff.1 (by simpa using e.length_eq)
  rwa [List.append_nil] at e

theorem Keeps.inv (h : Keeps ψ xs) : Keeps ψ.inv xs := fun K _ p => by
  have := (h K (ψ.inv.move p)).symm
  rwa [show ψ.move (ψ.inv.move p) = p from inv_move ψ.inv p] at this

theorem Keeps.comp (a : Keeps ψ xs) (b : Keeps χ xs) : Keeps (ψ.comp χ) xs := fun K _ p => (a K (χ.move p)).trans (b K p)

end ExactRetarget.Checker.Shape

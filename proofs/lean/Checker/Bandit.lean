import Checker.Evaluate

/-! # The bandit at a rational point. A chance depends only on the set of pulled arms, so each trial is one table. -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} [OrderedField K] {d f n : Nat}

inductive Table | entry (q : Rat) | fork (unpulled pulled : Table)

def Table.of (value : List (Fin n) → Rat) : List (Fin n) → Table
  | [] => .entry (value [])
  | i :: arms => .fork (of value arms) (of (fun rest => value (i :: rest)) arms)

def Table.get (pulled : List (Fin n)) : Table → List (Fin n) → Rat
  | .entry q, _ => q
  | .fork no yes, i :: arms => if i ∈ pulled then yes.get pulled arms else no.get pulled arms
  | _, [] => 0

theorem Table.get_of (value : List (Fin n) → Rat) (pulled arms) :
    (Table.of value arms).get pulled arms = value (arms.filter (· ∈ pulled)) := by
  induction arms generalizing value with
  | nil => rfl
  | cons i arms ih => by_cases h : i ∈ pulled <;> simp [Table.of, Table.get, h, ih]

def average {α : Type} (xs : List α) (g : α → Rat) : Rat := (xs.map g).sum / xs.length

theorem mean_embed {α : Type} (xs : List α) {g : α → K} {q : α → Rat} (h : ∀ x, g x = embed (q x)) :
    mean xs g = embed (average xs q) := by
  simp [mean, average, embed_div, embed_sum, funext h, Function.comp_def]

def best (C : List (Choice d)) (θ : Point Rat d) (pulled : List (Fin C.length)) : List (Fin C.length) :=
  let estimates := Vector.ofFn fun i : Fin C.length => if i ∈ pulled then utility C[i].vector θ else C[i].mark
  (List.finRange C.length).filter fun i => ∀ j : Fin C.length, estimates[j] ≤ estimates[i]

theorem greedy_embed (C : List (Choice d)) (θ : Point Rat d) {pulled listed} (same : ∀ i, i ∈ listed ↔ i ∈ pulled) :
    greedy C (θ.embed : Point K d) pulled = best C θ listed := by
  simp [greedy, best, dot_embed, ← apply_ite (embed (K := K)), same]

def chances (b : Bandit f) (X : Choice d → Bool) (C : List (Choice d)) (θ : Point Rat d) (ε : Rat) : Nat → Table
  | 0 => .of (fun pulled => average (best C θ pulled) fun i => if X C[i] then 1 else 0) (List.finRange C.length)
  | left + 1 =>
    let arms := List.finRange C.length
    let later := chances b X C θ ε left
    .of (fun pulled => average (best C θ pulled) fun drawn =>
      let pull (i : Fin C.length) := later.get (i :: pulled) arms
      (1 - ε) * pull drawn + ε * average (arms.filter fun i => !b.others || i != drawn || C.length == 1) pull) arms

theorem chance_embed (b : Bandit f) (X) (C : List (Choice d)) (θ : Point Rat d) (v : Point Rat f) (left : Nat) :
    ∀ pulled listed, (∀ i, i ∈ listed ↔ i ∈ pulled) → b.chance X C (θ.embed : Point K d) v.embed left pulled =
      embed ((chances b X C θ (b.epsilon.elim id v) left).get listed (List.finRange C.length)) := by
  have rate : (b.epsilon.elim embed v.embed : K) = embed (b.epsilon.elim id v) := by cases b.epsilon <;> rfl
  induction left <;> intro pulled listed same <;> simp only [Bandit.chance, chances, Table.get_of] <;>
    rw [greedy_embed C θ (listed := (List.finRange C.length).filter (· ∈ listed)) (by simp [same])] <;>
    refine mean_embed _ fun drawn => ?_
  case zero => split <;> simp
  case succ left ih =>
    have pull (i) := ih (i :: pulled) (i :: (List.finRange C.length).filter (· ∈ listed)) (by simp [same])
    rw [mean_embed _ pull, pull, rate, embed_add, embed_mul, embed_mul, embed_sub, embed_one]

end ExactRetarget.Checker

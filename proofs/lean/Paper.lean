import Paper.Examples

/-!
# The paper's claims, settled

Paper/Statements.lean says what each name means. No theorem here has a hypothesis beyond those on its own line.
-/

namespace ExactRetarget.Paper

open Spec (OrderedField Point)
open Statement

variable {K : Type} [OrderedField K] {d : Nat} {α β : Type} [Action d α] [Action d β] {𝔇 : Distributions K d}

theorem proposition_3_4 : P3_4 K d α := simple_most
theorem theorem_3_6 : T3_6 K d α := fun _ _ _ _ => Retargetable.most

theorem proposition_A11_1 : A11_1 𝔇 := optimal_most 𝔇
theorem proposition_A11_2 : A11_2 𝔇 := frac_most 𝔇
theorem proposition_A11_3 : A11_3 𝔇 := anti_most 𝔇
theorem proposition_A11_4 : A11_4 𝔇 := boltzmann_most 𝔇
theorem proposition_A11_5 : A11_5 𝔇 := best_of_most 𝔇
theorem proposition_A11_6 : A11_6 𝔇 := satisfice_most 𝔇
theorem proposition_A11_7 : A11_7 𝔇 := quantilizer_most 𝔇
theorem theorem_A13 : A13 K d := determined_most

theorem lemma_B1 : B1 K d α := fun _ _ _ _ _ _ nonneg most => most.mono nonneg
theorem lemma_B2 : B2 K d α := most_neg
theorem lemma_B3 : B3 K d α := most_fraction
theorem lemma_B5 : B5 β 𝔇 := expectations 𝔇
theorem lemma_B6 : B6 K d α β := increasing_closure
theorem lemma_B7_false : ¬B7 K 2 (Point K 2) := orbit_lemma_false
theorem lemma_B7_repaired : B7Repaired K d α := orbit_lemma
theorem lemma_B9 : B9 K d α β := superset_copies
theorem lemma_B10 : B10 K d α β := hiding_argument
theorem lemma_B11 : B11 K d := determined_invariant
theorem definition_B12 : B12 K d := quantilizer_closed_form
theorem conjecture_B13_false : ¬B13 K 2 := other_bases_false
theorem conjecture_B13_repaired : B13Repaired 𝔇 := other_bases 𝔇

theorem lemma_C1_false {ε : K} {T} : 0 < ε → ε ≤ 1 → 1 ≤ T → ¬C1 ε T := (learning_bound_false · · ·)
theorem lemma_C1_repaired {ε : K} {T} : C1Repaired d ε T := learning_bound ε T
theorem proposition_C2_false {ε : K} {T} : 0 ≤ ε → ε ≤ 1 → ¬C2 ε T := fun low high h => head_start low high T (h · |>.most)
theorem proposition_C2_repaired {ε : K} {T} : C2Repaired d ε T := equal_initials ε T
theorem corollary_C3_false {ε : K} {T} : 0 ≤ ε → ε ≤ 1 → ¬C3 ε T := (head_start · · T)
theorem corollary_C3_repaired {ε : K} {T} : C3Repaired d ε T := (equal_initials ε T · · · · |>.most)
theorem proposition_C4 : C4 K d := final_observations
theorem lemma_C5 : C5 K := room_status
theorem corollary_C6 : C6 K d := final_events
theorem lemma_C7 : C7 K d := frac_between
theorem proposition_C9_false : ¬C9 K := featurized_false
theorem proposition_C9_repaired : C9Repaired K d := featurized

theorem lemma_D3 : D3 𝔇 := expected_maximum 𝔇
theorem lemma_D5 : D5 𝔇 := optimality_probability 𝔇
theorem theorem_D11 : D11 𝔇 := larger_recurrent_sets 𝔇
theorem corollary_D12 : D12 𝔇 := avoids_loops 𝔇
theorem conjecture_D13_false {𝔇 : Distributions K 2} : 𝔇.HasPoints → ¬D13 𝔇 := fractional_conjecture_false
theorem conjecture_D13_repaired : D13Repaired 𝔇 := optimal_fraction 𝔇

theorem lemma_domination : Domination K d α := fun _ _ _ _ _ => domination
theorem lemma_fractional_copies : FractionalCopies K d α := fractional_most

end ExactRetarget.Paper

import Checker.Tendency

/-! # A tendency under a subgroup is one under G, since each orbit of G is made of the subgroup's -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} {d f : Nat} {P : Problem d f}

/-- Generators of the elements that are counted. -/
def counted (P : Problem d f) : Option (List (Element P)) → Option (List (Perm d))
  | none => P.generators
  | some members => some (members.map (·.1))

theorem counted_inGroup {subgroup g} (h : InGroup (counted P subgroup) g) : InGroup P.generators g := by
  cases subgroup with
  | none => exact h
  | some members =>
    have each {g} (m : g ∈ members.map (·.1)) : InGroup P.generators g := let ⟨φ, _, e⟩ := List.mem_map.1 m; e ▸ φ.2
    exact InGroup.induction .one (fun g _ m => .comp (m.elim each fun m => (each m).inv)) h

open Classical in
theorem tendency_of_subgroup {S : Setting K d} {all gens : Option (List (Perm d))} {n : Rat} (group : S.G = InGroup all)
    (inside : ∀ g, InGroup gens g → InGroup all g) (h : Setting.Tendency { S with G := InGroup gens } n) : S.Tendency n := by
  -- For any set U that the subgroup keeps, take out the orbit of one point where A wins.
  have ratio (m) : ∀ (U : Parameter K d → Prop) (As Bs : List _), As.length = m → (∀ g η, InGroup gens g → U η → U (g.act η)) →
      As.Nodup → Bs.Nodup → (∀ η, η ∈ As ↔ (S.Θ η ∧ U η) ∧ S.Wins .A η) → (∀ η, η ∈ Bs ↔ (S.Θ η ∧ U η) ∧ S.Wins .B η) →
      n * As.length ≤ Bs.length := by
    induction m using Nat.strongRecOn with | _ m ih
    intro U As Bs size kept dA dB hA hB
    by_cases none : As = []
    · simpa [none] using Rat.natCast_nonneg
    obtain ⟨θ, listed⟩ := List.exists_mem_of_ne_nil As none
    obtain ⟨⟨inΘ, inU⟩, -⟩ := (hA θ).1 listed
    let on (η) := ∃ g, InGroup gens g ∧ η = g.act θ
    have count {side} {points : List _} (distinct : points.Nodup) (members : ∀ η, η ∈ points ↔ (S.Θ η ∧ U η) ∧ S.Wins side η) :
        Setting.Count { S with G := InGroup gens } θ side (points.filter (on ·)).length :=
      ⟨_, distinct.filter _, rfl, fun η => by
        rw [List.mem_filter, members, decide_eq_true_eq]
        exact ⟨fun h => ⟨⟨h.1.1.1, h.2⟩, h.1.2⟩, fun ⟨⟨a, g, m, e⟩, wins⟩ => ⟨⟨⟨a, e ▸ kept g θ m inU⟩, wins⟩, g, m, e⟩⟩⟩
    have rest {side} {points : List _} (members : ∀ η, η ∈ points ↔ (S.Θ η ∧ U η) ∧ S.Wins side η) (η) :
        η ∈ points.filter (¬on ·) ↔ (S.Θ η ∧ U η ∧ ¬on η) ∧ S.Wins side η := by
      rw [List.mem_filter, members, decide_eq_true_eq]
      exact ⟨fun h => ⟨⟨h.1.1.1, h.1.1.2, h.2⟩, h.1.2⟩, fun h => ⟨⟨⟨h.1.1, h.1.2.1⟩, h.2⟩, h.1.2.2⟩⟩
    have parts (points : List (Parameter K d)) : points.length = (points.filter (on ·)).length + (points.filter (¬on ·)).length := by
      simpa only [List.countP_eq_length_filter, decide_eq_true_eq] using List.length_eq_countP_add_countP (on ·) (l := points)
    obtain ⟨a, b, ha, hb, here⟩ := h θ inΘ
    rw [count_unique ha (count dA hA), count_unique hb (count dB hB)] at here
    have some : 0 < (As.filter (on ·)).length := List.length_pos_of_mem (List.mem_filter.2 ⟨listed, decide_eq_true ⟨.one, .one, rfl⟩⟩)
    have others := ih _ (by have := parts As; omega) (fun η => U η ∧ ¬on η) (As.filter (¬on ·)) (Bs.filter (¬on ·)) rfl
      (fun g η m u => ⟨kept g η m u.1, fun ⟨φ, mφ, e⟩ => u.2 ⟨g.inv.comp φ, m.inv.comp mφ, by rw [Perm.comp_act, ← e, Perm.inv_act]⟩⟩)
      (dA.filter _) (dB.filter _) (rest hA) (rest hB)
    rw [parts As, parts Bs, Rat.natCast_add, Rat.natCast_add, Rat.mul_add]
    exact Rat.le_trans (Rat.add_le_add_right.2 here) (Rat.add_le_add_left.2 others)
  intro θ _
  obtain ⟨a, ha⟩ := count_exists S θ .A
  obtain ⟨b, hb⟩ := count_exists S θ .B
  refine ⟨a, b, ha, hb, ?_⟩
  obtain ⟨As, dA, rfl, hA⟩ := ha
  obtain ⟨Bs, dB, rfl, hB⟩ := hb
  refine ratio _ (fun η => ∃ φ, S.G φ ∧ η = φ.act θ) As Bs rfl ?_ dA dB hA hB
  rw [group]
  exact fun g _ m ⟨φ, mφ, e⟩ => ⟨g.comp φ, (inside g m).comp mφ, e ▸ rfl⟩

end ExactRetarget.Checker

import Checker.Census

/-! # Bounds on any set of settings, whatever gave them -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} [OrderedField K] {d f : Nat} {all : Settings K d} {S : Setting K d} {gens : Option (List (Perm d))}

omit [OrderedField K] in
theorem consequences_hold (group : ∀ S, all S → S.G = InGroup gens) {a b : Bound} (h : a.Holds all) (follows : b ∈ consequences a) :
    b.Holds all := by
  have tends (n : Nat) (h : all.Retargetable n) : all.Tendency n := fun S hS => tendency_of_retargetable (group S hS) (h S hS)
  have once : all.Simple → all.Retargetable 1 := by
    intro ⟨φ, simple⟩ S hS θ _
    obtain ⟨closed, inG, turns⟩ := simple S hS
    exact ⟨fun _ => φ, fun _ => inG, fun η o w i => ⟨turns η o.1 w, closed φ η inG o.1, fun j _ ne => by omega⟩⟩
  unfold consequences at follows
  split at follows <;> simp at follows
  · rcases follows with rfl | rfl
    · exact h
    · exact tends _ h
  · rename_i q
    rcases follows with rfl | rfl | ⟨small, rfl⟩
    · exact h
    · refine fun more => h _ ?_ (tends _ more)
      have := Rat.lt_floor_add_one q
      have : ((q.floor + 1 : Int) : Rat) ≤ ((q.floor.toNat + 1 : Nat) : Int) := Rat.intCast_le_intCast.2 (by omega)
      rw [Rat.intCast_natCast] at this
      grind
    · exact fun simple => h _ small (tends 1 (once simple))
  · rcases follows with rfl | rfl
    · exact h
    · exact fun simple => h (once simple)
  · exact follows ▸ h

/-- One setting can show it. -/
def isUpper : Bound → Bool
  | .degreeAtMost _ | .tendencyAtMost _ | .notSimple => true
  | _ => false

omit [OrderedField K] in
theorem upper_widens {some : Settings K d} (inside : ∀ S, some S → all S) {b} (upper : isUpper b) (h : b.Holds some) : b.Holds all := by
  cases b <;> try cases upper
  · exact fun k => h fun S m => k S (inside S m)
  · exact fun m lt k => h m lt fun S m => k S (inside S m)
  · exact fun ⟨φ, k⟩ => h ⟨φ, fun S m => k S (inside S m)⟩

/-- Wherever A wins, ψ leads to a point of Θ where B wins and A does not. -/
def Retargets (S : Setting K d) (ψ : Perm d) : Prop :=
  ∀ θ, S.Θ θ → S.Wins .A θ → S.Θ (ψ.act θ) ∧ S.Wins .B (ψ.act θ) ∧ ¬S.Wins .A (ψ.act θ)

omit [OrderedField K] in
theorem retargetable_of_family {n} (φ : Fin n → Perm d) (inG : ∀ i, S.G (φ i)) (each : ∀ i, Retargets S (φ i))
    (pairs : ∀ i j, i < j → Retargets S ((φ j).inv.comp (φ i))) : S.Retargetable n := by
  refine fun _ _ => ⟨φ, inG, fun η orbit wins i => ⟨(each i η orbit.1 wins).2.1, (each i η orbit.1 wins).1, ?_⟩⟩
  intro j η' ne orbit' wins' e
  rcases (by omega : i < j ∨ j < i) with lt | lt
  · exact (pairs i j lt η orbit.1 wins).2.2 (by rwa [Perm.comp_act, e, Perm.inv_act])
  · exact (pairs j i lt η' orbit'.1 wins').2.2 (by rwa [Perm.comp_act, ← e, Perm.inv_act])

omit [OrderedField K] in
theorem Retargets.never (h : Retargets S .one) : S.NeverA := fun θ inΘ wins => (h θ inΘ wins).2.2 wins

/-- On one orbit, A wins at the points `sure` or more, and B at the points `maybe` at most. -/
theorem tendency_of_points (mem : all S) (group : S.G = InGroup gens) {p orbit} (listed : orbitOf gens p = some orbit)
    {sure maybe : List (Spot d)} (some : sure ≠ []) (distinct : sure.Nodup)
    (forA : ∀ q ∈ sure, q ∈ orbit ∧ S.Θ (atom q) ∧ S.Wins .A (atom q))
    (forB : ∀ q ∈ orbit, S.Θ (atom q) → S.Wins .B (atom q) → q ∈ maybe) : all.TendencyAtMost (maybe.length / sure.length) := by
  intro m greater tends
  obtain ⟨q, mq⟩ := List.exists_mem_of_ne_nil _ some
  obtain ⟨ψ, hψ, rfl⟩ := (mem_orbitOf listed _).1 (forA q mq).1
  obtain ⟨_, _, ⟨X, -, rfl, hX⟩, ⟨Y, dY, rfl, hY⟩, enough⟩ := tends S mem _ (forA _ mq).2.1
  have low : sure.length ≤ X.length := by
    rw [← List.length_map (atom (K := K))]
    refine length_le (nodup_map (fun _ _ => atom_inj.1) distinct) (List.forall_mem_map.2 fun r mr => ?_)
    obtain ⟨on, inΘ, wins⟩ := forA r mr
    obtain ⟨φ, hφ, rfl⟩ := (mem_orbitOf listed _).1 on
    exact (hX _).2 ⟨⟨inΘ, φ.comp ψ.inv, group ▸ hφ.comp hψ.inv, by simp only [← act_atom, Perm.comp_act, Perm.inv_act]⟩, wins⟩
  have high : Y.length ≤ maybe.length := by
    rw [← List.length_map (as := maybe) (atom (K := K))]
    refine length_le dY fun η mη => ?_
    obtain ⟨⟨inΘ, φ, hφ, rfl⟩, wins⟩ := (hY _).1 mη
    rw [act_atom, ← moved_comp] at inΘ wins ⊢
    exact List.mem_map_of_mem (forB _ ((mem_orbitOf listed _).2 ⟨_, InGroup.comp (group ▸ hφ) hψ, rfl⟩) inΘ wins)
  have size : (0 : Rat) < sure.length := Rat.natCast_pos.2 (List.length_pos_of_mem mq)
  have far := (Rat.div_lt_iff size).1 greater
  have positive : 0 < m := (Rat.mul_pos_iff_of_pos_right size).1 (Std.lt_of_le_of_lt Rat.natCast_nonneg far)
  exact Rat.not_le.2 far (Rat.le_trans (Rat.mul_le_mul_of_nonneg_left (Rat.natCast_le_natCast.2 low) (Rat.le_of_lt positive))
    (Rat.le_trans enough (Rat.natCast_le_natCast.2 high)))

end ExactRetarget.Checker

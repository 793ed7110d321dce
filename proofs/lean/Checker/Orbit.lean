import Checker.Packing

/-! # `orbit`: its count bounds the tendency, and a packing bounds the degree -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

def Orbit.check (P : Problem d f) (e : Orbit P) : Result (List Bound) := do
  let v := Spot.point e.values
  require (inRanges P v) "a free parameter is out of its range"
  let test ← candidate P
  let c ← census P test v e.point
  let (X, Y) := (c.side .A, c.side .B)
  require ((Y.length, X.length, (c.side .tie).length) = (e.forB, e.forA, e.ties))
    s!"the count is {Y.length} for B, {X.length} for A and {(c.side .tie).length} ties"
  require (X ≠ []) "A wins nowhere on this orbit"
  let ratio := Bound.tendencyAtMost (Y.length / X.length)
  match e.packing with
  | none => .ok [ratio]
  | some packing => do
    packing.check X Y
    .ok [ratio, .degreeAtMost packing.n]

theorem Orbit.sound (P : Problem d f) (e : Orbit P) : Sound P (Orbit.check P e) := by
  intro bounds h bound listed K _ _ laws unseen
  simp only [Orbit.check, bind_ok, require_ok, decide_eq_true_eq] at h
  obtain ⟨_, ranges, test, tests, c, counted, _, _, _, some, h⟩ := h
  have lists {start} := census_lists (start := start) laws unseen tests counted
  have mem := setting_mem (K := K) ranges unseen
  obtain ⟨p, hp⟩ := List.exists_mem_of_ne_nil _ some
  have self : e.point ∈ c.orbit := (census_orbit counted _).2 ⟨.one, .one, by simp⟩
  obtain ⟨inΘ, ψ, hψ, reached⟩ := (((lists self .A).mem p).1 hp).1
  have on : p ∈ c.orbit := (census_orbit counted _).2 ⟨ψ, hψ, by rwa [act_atom, atom_inj] at reached⟩
  have X := lists on .A
  have Y := lists on .B
  have ratio : (P.settings K P.options unseen).TendencyAtMost ((c.side .B).length / (c.side .A).length) := by
    intro m greater tends
    obtain ⟨a, b, ha, hb, enough⟩ := tends _ mem _ inΘ
    rw [count_unique ha X.count, count_unique hb Y.count] at enough
    exact Rat.not_le.2 ((Rat.div_lt_iff (Rat.natCast_pos.2 (List.length_pos_of_mem hp))).1 greater) enough
  split at h
  · cases h; exact List.mem_singleton.1 listed ▸ ratio
  rename_i packing _
  obtain ⟨_, packed, h⟩ := bind_ok.1 h
  cases h
  simp only [List.mem_cons, List.not_mem_nil, or_false] at listed
  rcases listed with rfl | rfl
  · exact ratio
  intro more
  obtain ⟨φ, inG, retargets⟩ := more _ mem _ inΘ
  have each (q) (hq : q ∈ c.side .A) := retargets _ ((X.mem q).1 hq).1 ((X.mem q).1 hq).2
  refine Nat.not_succ_le_self _ (Packing.sound packed X.distinct φ inG (fun i => ?_) fun i j ne => ?_)
  · refine inside_iff.2 (List.forall_mem_map.2 fun q hq => (Y.mem _).2 ?_)
    obtain ⟨χ, hχ, e⟩ := ((X.mem q).1 hq).1.2
    rw [← act_atom]
    exact ⟨⟨(each q hq i).2.1, (φ i).comp χ, InGroup.comp (inG i) hχ, congrArg (φ i).act e⟩, (each q hq i).1⟩
  · refine apart_iff.2 (List.forall_mem_map.2 fun q hq shared => ?_)
    obtain ⟨r, hr, e⟩ := List.mem_map.1 shared
    exact (each q hq i).2.2 j _ ne.symm ((X.mem r).1 hr).1 ((X.mem r).1 hr).2 (by rw [act_atom, act_atom, e])

end ExactRetarget.Checker

import Checker.Blocks.Count
import Checker.Blocks.Moves
import Checker.Export
import Checker.Method
import Checker.Blocks.BestCase

/-! # Evidence about blocks that are not written out: `domination`, `best-case`, `fractional` and `orbit` -/

namespace ExactRetarget.Checker.Sizes

open Spec Shape

variable {d f : Nat} {P : Problem d f} {B : Blocks d} {w : Nat → Int}

def AtSizes (P : Problem d f) (B : Blocks d) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
    bound.HoldsAtSizes fun w => (P.writtenOut B w).settings K (P.writtenOut B w).options fun _ _ => .tie

/-- It holds in every setting at these sizes. -/
def Always (P : Problem d f) (B : Blocks d) (w : Nat → Int) (claim : ∀ {K : Type}, Setting K (B.origin w).length → Prop) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ v : Point K f, (∀ k, (P.ranges k).Holds fun _ => v k) →
    claim (setting (P.writtenOut B w) (fun _ _ => .tie) v)

def atLeast (P : Problem d f) (B : Blocks d) (p q : Polynomial) : Bool := neverNegative (wholes P B) (sub p q)

theorem atLeast_le {p q} (h : atLeast P B p q) (within : Within (wholes P B) w) : q.value w ≤ p.value w := by
  have := neverNegative_sound h within within
  rw [value_sub] at this; omega

/-- It is refused if it fails at the least sizes. -/
def demand (P : Problem d f) (B : Blocks d) (p q : Polynomial) (why : String) : Result Unit :=
  let least := lowest (wholes P B)
  if atLeast P B p q then .ok ()
  else if p.value least < q.value least && (List.finRange f).all fun k => passes (fun _ => least k) (P.ranges k) then refuse why
  else leave s!"it is not shown to be false that {why}"

theorem demand_ok {p q why u} : demand P B p q why = .ok u ↔ atLeast P B p q := by
  unfold demand; dsimp only; split
  · simp [*]
  · split <;> simp [refuse, leave, *]

def filled (P : Problem d f) (B : Blocks d) : Bool := (List.finRange d).all fun i => atLeast P B (B.size i) (number 1)

theorem filled_sized (h : filled P B) (within : Within (wholes P B) w) : Sized B w := fun i => by
  have := atLeast_le (List.all_eq_true.1 h i (List.mem_finRange i)) within
  rw [value_number] at this; omega

/-! ## From a bound that grows to the stated ones -/

/-- At each size the tendency is at least p/q. If it is `whole`, the degree is at least p. -/
def Grows (P : Problem d f) (B : Blocks d) (whole : Bool) (p q : Polynomial) : Prop := ∀ w, Within (wholes P B) w →
  0 < q.value w ∧ Always P B w fun S => S.Tendency ((p.value w : Rat) / q.value w) ∧ (whole → S.Retargetable (p.value w).toNat)

def implies (P : Problem d f) (B : Blocks d) (whole : Bool) (p q : Polynomial) : Bound → Bool
  | .degreeAtLeast n => whole && atLeast P B p (number n)
  | .growing true true r _ => whole && atLeast P B p r
  | .tendencyAtLeast x => atLeast P B (mul p (number x.den)) (mul (number x.num) q)
  | .growing false true r s => atLeast P B s (number 1) && atLeast P B (mul p s) (mul r q)
  | _ => false

theorem quotient_le {p q r s : Int} (hq : 0 < q) (hs : 0 < s) (h : r * q ≤ p * s) : (r : Rat) / s ≤ (p : Rat) / q := by
  have hq := Rat.intCast_pos.2 hq; have hs := Rat.intCast_pos.2 hs
  refine Rat.not_lt.1 fun lt => Rat.not_lt.2 (Rat.intCast_le_intCast.2 h) ?_
  have := Rat.mul_lt_mul_of_pos_right ((Rat.lt_div_iff hs).1 lt) hq
  rw [Rat.intCast_mul, Rat.intCast_mul]
  rwa [show (p : Rat) / q * s * q = p * s by grind] at this

theorem Grows.implies {whole p q b} (h : Grows P B whole p q) (follows : implies P B whole p q b) : AtSizes P B b := by
  intro K _ _ laws
  have tends {r s : Polynomial} (positive : ∀ w, Within (wholes P B) w → 0 < s.value w) (le : atLeast P B (mul p s) (mul r q)) (w) :
      ((P.writtenOut B w).settings K (P.writtenOut B w).options fun _ _ => .tie).Tendency ((r.value w : Rat) / s.value w) := by
    rintro _ ⟨v, ranges, rfl⟩ θ inΘ
    obtain ⟨ranges, within⟩ := ranges_written ranges
    obtain ⟨a, b, ha, hb, enough⟩ := ((h w within).2 K laws v ranges).1 θ inΘ
    exact ⟨a, b, ha, hb, Rat.le_trans (Rat.mul_le_mul_of_nonneg_right
      (quotient_le (h w within).1 (positive w within) (by simpa using atLeast_le le within)) Rat.natCast_nonneg) enough⟩
  have retargets {r : Polynomial} (le : (whole && atLeast P B p r) = true) (w) :
      ((P.writtenOut B w).settings K (P.writtenOut B w).options fun _ _ => .tie).Retargetable (r.value w).toNat := by
    rintro _ ⟨v, ranges, rfl⟩ θ inΘ
    obtain ⟨ranges, within⟩ := ranges_written ranges
    obtain ⟨yes, le⟩ := Bool.and_eq_true_iff.1 le
    obtain ⟨φ, inG, good⟩ := ((h w within).2 K laws v ranges).2 yes θ inΘ
    have le := Int.toNat_le_toNat (atLeast_le le within)
    exact ⟨fun i => φ (i.castLE le), fun _ => inG _, fun η o won i => (good η o won _).imp_right (·.imp_right
      fun apart j η' ne => apart (j.castLE le) η' fun e => ne (Fin.ext (Fin.mk.inj e)))⟩
  unfold Sizes.implies at follows
  split at follows
  · exact fun w => by simpa [Bound.Holds] using retargets follows w
  · exact ⟨fun _ w => retargets follows w, fun _ => rfl⟩
  · rename_i x
    intro w
    have := tends (fun _ _ => by simpa using x.den_pos) follows w
    rwa [value_number, value_number, ← Rat.divInt_eq_div, Rat.num_divInt_den] at this
  · obtain ⟨positive, le⟩ := Bool.and_eq_true_iff.1 follows
    exact ⟨fun _ w => tends (fun w within => by have := atLeast_le positive within; rw [value_number] at this; omega) le w, fun _ => rfl⟩
  · cases follows

/-- As the format has it: the value at the least sizes, or else 1. -/
def yielded (P : Problem d f) (B : Blocks d) (stated : List Bound) (whole : Bool) (p q : Polynomial) : List Bound :=
  let least := lowest (wholes P B)
  let x := ([(p.value least : Rat) / q.value least, 1].find? (implies P B whole p q <| .tendencyAtLeast ·)).getD 0
  (.degreeAtLeast x.floor.toNat :: .tendencyAtLeast x :: stated).filter (implies P B whole p q)

theorem Grows.yielded {whole p q stated} (h : Grows P B whole p q) : ∀ b ∈ yielded P B stated whole p q, AtSizes P B b :=
  fun _ m => h.implies (List.mem_filter.1 m).2

/-! ## `domination` -/

/-- At each size, one family of n permutations serves every orbit. -/
def Copied (P : Problem d f) (B : Blocks d) (n : Polynomial) : Prop := ∀ w, Within (wholes P B) w →
  0 < n.value w ∧ ∃ φ : Fin (n.value w).toNat → Perm (B.origin w).length,
    Always P B w fun S => (∀ i, Retargets S (φ i)) ∧ ∀ i j, i < j → Retargets S ((φ j).inv.comp (φ i))

def allMoves (test : Fin d → Fin d → Bool) : Moves d := (List.finRange d).flatMap fun i => ((List.finRange d).filter (test i)).map (i, ·)

theorem mem_allMoves {test : Fin d → Fin d → Bool} {i j} (h : test i j) : (i, j) ∈ allMoves test := by simpa [allMoves] using h

def copiedBounds (P : Problem d f) (B : Blocks d) (stated : List Bound) (n : Polynomial) : List Bound :=
  yielded P B stated true n (number 1) ++ if (allMoves fun _ _ => true).keepsWhere P.space.where then [.simple] else []

theorem Copied.bounds {n stated} (h : Copied P B n) : ∀ b ∈ copiedBounds P B stated n, AtSizes P B b := by
  refine List.forall_mem_append.2 ⟨Grows.yielded fun w within => ⟨by simp, fun K _ _ laws v ranges => ?_⟩, fun b m => ?_⟩
  · obtain ⟨positive, φ, family⟩ := h w within
    obtain ⟨each, pairs⟩ := family K laws v ranges
    have degree := retargetable_of_family φ (fun _ => InGroup.full) each pairs
    refine ⟨?_, fun _ => degree⟩
    have := tendency_of_retargetable (gens := none) rfl degree
    rwa [value_number, show (n.value w : Rat) / (1 : Int) = ((n.value w).toNat : Nat) by
      rw [← Rat.intCast_natCast, Int.toNat_of_nonneg (Int.le_of_lt positive)]; grind]
  obtain ⟨closed, m⟩ := List.mem_ite_nil_right.1 m
  rw [List.mem_singleton.1 m]
  intro K _ _ laws w
  by_cases within : Within (wholes P B) w
  case neg => exact ⟨.one, fun _ ⟨_, ranges, _⟩ => absurd (ranges_written ranges).2 within⟩
  obtain ⟨positive, φ, family⟩ := h w within
  refine ⟨φ ⟨0, by omega⟩, ?_⟩
  rintro _ ⟨v, ranges, rfl⟩
  refine ⟨fun ψ θ _ inΘ => ?_, .full, fun θ inΘ won => ((family K laws v (ranges_written ranges).1).1 _ θ inΘ won).2.1⟩
  obtain ⟨p, rfl, here⟩ := space_iff.1 inΘ
  exact space_iff.2 ⟨_, ψ.act_single p, here.move closed fun _ => mem_allMoves rfl⟩

def steps (P : Problem d f) (B : Blocks d) (pairs : Nat) (cls : Vector Nat d) : Bool :=
  filled P B && (allMoves fun i j => Step pairs cls[i] cls[j]).flip P B id

theorem population_value (sized : Sized B w) (cls : Vector Nat d) (c) :
    (population (fun k => cls[origin B w k]) c : Int) = (sizeOf B (cls[·] = c)).value w := count_origin sized (cls[·] = c)

/-- Whether two outcomes share a cell. Nothing rests on this. -/
def sameCell (P : Problem d f) (B : Blocks d) (i j : Fin d) : Bool :=
  let named (i : Fin d) := match P.rule with
    | .score a b => (Score.add a b).subst (fun k => if k.val = i then .number 0 else .outcome k) != .add a b
    | _ => false
  let units (i) := (B.units i).map fun o => (o.vector 0, o.inA, o.inB, o.weight, o.mark)
  i = j || (units i).isPerm (units j) &&
    P.options.all (fun o => o.vector i = o.vector j) && Moves.keepsWhere [(i, j)] P.space.where && !named i && !named j

def paired (P : Problem d f) (B : Blocks d) (n : Polynomial) (pairs : Nat) (cls : Vector Nat d) : Result Unit := do
  demand P B n (number 1) "n is below 1"
  (List.range pairs).forM fun k => demand P B (sizeOf B (cls[·] = 2 * k + 1)) (mul n (sizeOf B (cls[·] = 2 * k))) "a block has no room for n copies"
  covered (steps P B pairs cls) "the blocks are not shown to dominate"

theorem forM_ok {α : Type} {g : α → Result Unit} {xs : List α} {u} (h : xs.forM g = .ok u) : ∀ x ∈ xs, g x = .ok () := by
  induction xs with
  | nil => nofun
  | cons x xs ih => obtain ⟨_, a, b⟩ := bind_ok.1 h; exact List.forall_mem_cons.2 ⟨a, ih b⟩

theorem paired_sound {n pairs cls u} (h : paired P B n pairs cls = .ok u) : Copied P B n := by
  simp only [paired, bind_ok, demand_ok, covered_ok, steps, Bool.and_eq_true] at h
  obtain ⟨_, positive, _, room, full, flips⟩ := h
  intro w within
  have sized := filled_sized full within
  have positive := atLeast_le positive within
  rw [value_number] at positive
  obtain ⟨φ, each, both⟩ := exists_copies pairs (n.value w).toNat (fun k => cls[origin B w k]) fun k lt => by
    have := atLeast_le (demand_ok.1 (forM_ok room k (List.mem_range.2 lt))) within
    rw [value_mul, ← population_value sized, ← population_value sized, ← Int.toNat_of_nonneg (a := n.value w) (by omega)] at this
    exact_mod_cast this
  refine ⟨by omega, φ, fun K _ _ laws v ranges => ⟨fun i => ?_, fun i j lt => ?_⟩⟩
  · exact (Moves.flip_sound flips laws sized ranges (fun k => mem_allMoves (decide_eq_true (each i k))) _).1
  · exact (Moves.flip_sound flips laws sized ranges (fun k => mem_allMoves (decide_eq_true (both i j lt k))) _).1

def carries (P : Problem d f) (B : Blocks d) (τ : Perm d) : Bool :=
  Moves.flip ((List.finRange d).map fun i => (i, τ.to i)) P B τ.to

theorem carries_sound {τ} (h : carries P B τ) (sized : Sized B w) {ψ : Perm (B.origin w).length}
    (over : ∀ k, origin B w (ψ.to k) = τ.to (origin B w k)) : Always P B w (Retargets · ψ) :=
  fun _ _ _ laws _ ranges => (Moves.flip_sound h laws sized ranges (fun k => by simp [over]) _).1

theorem exists_over {τ : Perm d} (same : ∀ i, B.size (τ.to i) = B.size i) :
    ∃ ψ : Perm (B.origin w).length, ∀ k, origin B w (ψ.to k) = τ.to (origin B w k) := by
  have counts (i) : (List.ofFn (origin B w)).count i = ((B.size i).value w).toNat := by rw [← count_one]; congr 1; exact List.ofFn_getElem
  obtain ⟨ψ, e⟩ := exists_move (p := τ.to ∘ origin B w) (q := origin B w) <| List.perm_iff_count.2 fun i => by
    rw [counts, ← List.map_ofFn, List.count, List.countP_map, ← τ.to_back i, same, ← counts]
    exact List.countP_congr fun j _ => by simpa using ⟨fun e => by simp [← e], fun e => by simp [e]⟩
  exact ⟨ψ, fun k => (congrFun e _).trans (by simp [Perm.move])⟩

def listed (P : Problem d f) (B : Blocks d) (family : List (Perm d)) : Bool :=
  (filled P B && !family.isEmpty) && family.all (fun τ => (∀ i, B.size (τ.to i) = B.size i) && carries P B τ) &&
    family.Pairwise fun φ χ => carries P B (χ.inv.comp φ)

theorem listed_sound {family} (h : listed P B family) : Copied P B (number family.length) := by
  simp only [listed, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨full, some⟩, each⟩, pairs⟩ := h
  intro w within
  have sized := filled_sized full within
  rw [value_number]
  have lift (i : Fin family.length) := exists_over (w := w) (each family[i] (by simp)).1
  refine ⟨by simpa [List.length_pos_iff] using some, fun i => (lift i).choose, fun K _ _ laws v ranges => ⟨fun i => ?_, fun i j lt => ?_⟩⟩
  · exact carries_sound (each _ (List.getElem_mem _)).2 sized (lift i).choose_spec K laws v ranges
  · refine carries_sound (List.pairwise_iff_getElem.1 pairs i j i.2 j.2 lt) sized (fun k => ?_) K laws v ranges
    have := (lift j).choose_spec ((lift j).choose.back ((lift i).choose.to k))
    rw [Perm.to_back, (lift i).choose_spec] at this
    exact Eq.symm ((congrArg _ this).trans (Perm.back_to ..))

inductive Family (d : Nat)
  | pairs (n : Polynomial) (cells : List (Fin d))
  | listed (family : List (Perm d))
  | identity

def readFamily (d f : Nat) (stretches : List Decode.Stretch) (j : Json) : Result (Family d) := do
  j.keys ["kind", "n", "family", "mixtures", "witnesses"]
  expect (j.get "witnesses").isNull "only an MDP has witnesses"
  let counted := (stretches.map (·.length)).sum
  let outcome (i : Json) : Result Json := return .integer (Decode.stretchOf stretches (← i.under counted))
  let written := j.get "family"
  if written matches .object _ then
    written.keys ["pairs"]
    expect (j.get "mixtures" matches .list []) "blocks take no mixtures"
    let cell (i : Json) := outcome i >>= Json.index d
    return .pairs (← Decode.polynomial counted f 200 (j.get "n")) ((← (written.get "pairs").each (Json.pair cell cell)).flatMap fun (a, b) => [a, b])
  let lone (i : Json) : Result Json := do
    let first ← i.under counted
    if stretches.any fun s => s.first = first && s.length = 1 then outcome i else leave "a listed permutation moves part of a block"
  let family ← written.each fun cycles => do Decode.cycles d (.list (← cycles.each fun cycle => Json.list <$> cycle.each lone))
  let some n ← (j.get "n").extended (Json.atLeast 1) | return .identity
  expect (n = family.length) "n is not the family's size"
  return .listed family

def domination (P : Problem d f) (B : Blocks d) (stated : List Bound) : Family d → Result (List Bound)
  | .pairs n cells => do
    paired P B n (cells.length / 2) (.ofFn fun i => (cells.findIdx? (sameCell P B i)).getD (cells.length + i))
    .ok (copiedBounds P B stated n)
  | .listed family => do
    covered (listed P B family) "the permutations are not shown to dominate"
    .ok (copiedBounds P B stated (number family.length))
  | .identity => do
    covered (filled P B && carries P B .one) "the identity is not shown to dominate"
    .ok [.neverA]

theorem domination_sound {stated e bounds} (h : domination P B stated e = .ok bounds) : ∀ b ∈ bounds, AtSizes P B b := by
  cases e <;> simp only [domination, bind_ok, covered_ok, Bool.and_eq_true] at h <;> obtain ⟨_, good, h⟩ := h <;> cases h
  · exact (paired_sound good).bounds
  · exact (listed_sound good).bounds
  · refine List.forall_mem_singleton.2 ?_
    rintro K _ _ laws w _ ⟨v, ranges, rfl⟩
    obtain ⟨ranges, within⟩ := ranges_written ranges
    exact (carries_sound (ψ := .one) good.2 (filled_sized good.1 within) (fun _ => rfl) K laws v ranges).never

/-! ## `best-case` -/

def never (P : Problem d f) (B : Blocks d) : Result (List Bound) := do
  covered (bestCase P B) "A is not shown to lose or tie in its best case"
  .ok (.neverA :: if (allMoves fun _ _ => true).keepsWhere P.space.where then [.simple] else [])

theorem never_sound {bounds} (h : never P B = .ok bounds) : ∀ b ∈ bounds, AtSizes P B b := by
  simp only [never, bind_ok, covered_ok] at h
  obtain ⟨_, loses, ⟨⟩⟩ := h
  refine List.forall_mem_cons.2 ⟨?_, fun b m => ?_⟩
  · rintro K _ _ _ w _ ⟨v, -, rfl⟩; exact bestCase_sound loses (fun _ _ => .tie) v
  obtain ⟨closed, m⟩ := List.mem_ite_nil_right.1 m
  rw [List.mem_singleton.1 m]
  refine fun K _ _ _ w => ⟨.one, ?_⟩
  rintro _ ⟨v, -, rfl⟩
  refine ⟨fun ψ θ _ inΘ => ?_, .full, fun θ inΘ won => absurd won (bestCase_sound loses (fun _ _ => .tie) v θ inΘ)⟩
  obtain ⟨p, rfl, here⟩ := space_iff.1 inΘ
  exact space_iff.2 ⟨_, ψ.act_single p, here.move closed fun _ => mem_allMoves rfl⟩

/-! ## `fractional` -/

def fractional (P : Problem d f) (B : Blocks d) (stated : List Bound) (cls : Vector Nat d) : Result (List Bound) := do
  demand P B (sizeOf B (cls[·] = 0)) (number 1) "A has no plain option"
  demand P B (sizeOf B (cls[·] = 1)) (sizeOf B (cls[·] = 0)) "A has more outcomes than B"
  covered (steps P B 1 cls) "the turns are not shown to dominate"
  .ok (yielded P B stated false (sizeOf B (cls[·] = 1)) (sizeOf B (cls[·] = 0)))

theorem fractional_sound {stated cls bounds} (h : fractional P B stated cls = .ok bounds) : ∀ b ∈ bounds, AtSizes P B b := by
  simp only [fractional, bind_ok, demand_ok, covered_ok, steps, Bool.and_eq_true] at h
  obtain ⟨_, positive, _, order, _, ⟨full, flips⟩, h⟩ := h
  cases h
  refine Grows.yielded fun w within => ?_
  have sized := filled_sized full within
  have positive := atLeast_le positive within
  have order := atLeast_le order within
  simp only [value_number, ← population_value sized] at positive order ⊢
  obtain ⟨φ, round, turns⟩ := exists_circle (fun k => cls[origin B w k]) Circle.turned (fun _ => rfl) (fun _ _ => rfl) (by omega)
  refine ⟨by omega, fun K _ _ laws v ranges => ⟨?_, nofun⟩⟩
  have flips (j low high) := Moves.flip_sound flips laws sized ranges (fun k => mem_allMoves (decide_eq_true (turns j low high k))) fun _ _ => .tie
  exact Circle.tendency (gens := none) rfl .full (by omega) (by omega) round (flips _ (Nat.le_refl _) (by omega)).2
    fun j low high θ inΘ won => ((flips j low high).1 θ inΘ won).imp_right And.left

/-! ## `orbit` -/

/-- Runs of values, and then the values of the free parameters. -/
def located (f : Nat) (j : Json) : Result (List (Rat × Nat) × Spot f) := do
  let items ← j.items
  let (first, last) := items.splitAt (items.length - f)
  let runs ← first.mapM fun
    | run@(.list _) => run.pair Json.number (Json.atLeast 1)
    | x => do return (← x.number, 1)
  return (runs, ← Decode.sized f (← last.mapM Json.number))

def sizesAt (v : Spot f) (k : Nat) : Int := (v[k]?.getD 0).num

def placed (P : Problem d f) (B : Blocks d) (v : Spot f) : Bool := inRanges P v.point && ∀ k, isWhole B k → v.point k = sizesAt v k

theorem placed_mem {K : Type} [OrderedField K] [Exp K] {v} (h : placed P B v) (unseen) :
    (P.writtenOut B (sizesAt v)).settings K (P.writtenOut B (sizesAt v)).options unseen (setting (P.writtenOut B (sizesAt v)) unseen v.point.embed) := by
  obtain ⟨ranges, whole⟩ := Bool.and_eq_true_iff.1 h
  refine setting_mem (List.all_eq_true.2 fun k m => ?_) unseen
  have := List.all_eq_true.1 ranges k m
  simp only [Problem.writtenOut]; split
  · simp [passes, this, utility, Signs.has, ← of_decide_eq_true whole k (decide_eq_true ‹_›), Rat.add_zero, Rat.add_neg_cancel]
  · exact this

def refutes (w : Nat → Int) : (upper stated : Bound) → Bool
  | .degreeAtMost n, .growing true false r _ => n < (r.value w).toNat
  | .tendencyAtMost q, .growing false false r s => q < (r.value w : Rat) / s.value w
  | _, _ => false

/-- What bounds at one size show of all sizes. -/
def fromOne (stated : List Bound) (w : Nat → Int) (bounds : List Bound) : List Bound :=
  bounds.filter isUpper ++ stated.filter fun b => bounds.any (refutes w · b)

theorem fromOne_sound {stated bounds} (h : ∀ b ∈ bounds, ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
    b.Holds ((P.writtenOut B w).settings K (P.writtenOut B w).options fun _ _ => .tie)) : ∀ b ∈ fromOne stated w bounds, AtSizes P B b := by
  refine List.forall_mem_append.2 ⟨fun b m K _ _ laws => ?_, fun b m K _ _ laws => ?_⟩ <;> obtain ⟨m, test⟩ := List.mem_filter.1 m
  · have := h b m K laws
    cases b <;> first | exact ⟨w, this⟩ | cases test
  obtain ⟨upper, m, test⟩ := List.any_eq_true.1 test
  have := h upper m K laws
  unfold refutes at test
  split at test
  · refine ⟨nofun, fun all => (this fun S hS θ inΘ => ?_).elim⟩
    obtain ⟨φ, inG, good⟩ := all w S hS θ inΘ
    have le := Nat.succ_le_of_lt (of_decide_eq_true test)
    exact ⟨fun i => φ (i.castLE le), fun _ => inG _, fun η o won i => (good η o won _).imp_right (·.imp_right
      fun apart j η' ne => apart (j.castLE le) η' fun e => ne (Fin.ext (Fin.mk.inj e)))⟩
  · exact ⟨nofun, fun all => (this _ (of_decide_eq_true test) (all w)).elim⟩
  · cases test

/-- On the orbit that has the values xs, and elsewhere z. -/
def count (P : Problem d f) (B : Blocks d) (v : Spot f) (z : Rat) (xs : List Rat) (stated : List Nat) : Result (List Bound) :=
  match P.rule with
  | .score a b => do
    let counted := counted P B (sizesAt v) v.point a b z xs
    covered ((tame B a && tame B b) && !P.space.distinct && counted none = 0) "a winner is not settled, or the coordinates must be distinct"
    let (forB, forA, ties) := (counted (some .B), counted (some .A), counted (some .tie))
    require (stated = [forB, forA, ties] && 0 < forA) s!"the count is {forB} for B, {forA} for A and {ties} ties"
    .ok (consequences (.tendencyAtMost (forB / forA)))
  | _ => leave "only a score is counted on so many outcomes"

theorem count_sound {v z xs stated bounds} (at_ : placed P B v) (h : count P B v z xs stated = .ok bounds) (b) (m : b ∈ bounds)
    (K : Type) [OrderedField K] [Exp K] (laws : P.rule.usesExp → ExpLaws K) :
    b.Holds ((P.writtenOut B (sizesAt v)).settings K (P.writtenOut B (sizesAt v)).options fun _ _ => .tie) := by
  unfold count at h
  split at h
  case h_2 => cases h
  simp only [bind_ok, covered_ok, require_ok, Bool.and_eq_true, decide_eq_true_eq, Bool.not_eq_true'] at h
  obtain ⟨_, ⟨⟨⟨ha, hb⟩, loose⟩, settled⟩, _, ⟨-, some⟩, h⟩ := h
  cases h
  refine consequences_hold (gens := none) (a := .tendencyAtMost _) (fun _ ⟨_, _, e⟩ => e ▸ rfl) (fun n greater tends => ?_) m
  obtain ⟨θ, inΘ, counts⟩ := counted_sound ‹_› laws ha hb loose settled some fun _ _ => .tie
  obtain ⟨a, b, ha, hb, enough⟩ := tends _ (placed_mem at_ _) θ inΘ
  rw [count_unique ha (counts _), count_unique hb (counts _)] at enough
  exact Rat.not_le.2 ((Rat.div_lt_iff (Rat.natCast_pos.2 some)).1 greater) enough

def outcomes (B : Blocks d) (v : Spot f) : Int := (sizeOf B fun _ => true).value (sizesAt v)

/-- The commonest value and all the others, if there are few ways to deal those into the blocks. -/
def few (d : Nat) (runs : List (Rat × Nat)) : Option (Rat × List Rat) := do
  let totals := (runs.map (·.1)).eraseDups.map fun x => (x, ((runs.filter (·.1 = x)).map (·.2)).sum)
  let (z, _) :: others := totals.mergeSort (·.2 ≥ ·.2) | none
  let k := (others.map (·.2)).sum
  guard (k ≤ 2000)
  let orders := (others.foldl (fun (ways, left) e => (ways * choose left e.2, left - e.2)) (1, k)).1
  guard (orders * choose (k + d) k * (k + d) ≤ 10000000)
  return (z, others.flatMap fun (x, n) => List.replicate n x)

def readCount (j : Json) : Result (List Nat) := do
  j.keys ["kind", "point", "count", "packing", "listing"]
  expect (j.get "listing").isNull "only an MDP whose options are not listed has a listing"
  (j.get "count").each (Json.atLeast 0)

def orbit (P : Problem d f) (B : Blocks d) (stated : List Bound) (j : Json) : Result (List Bound) := do
  let (runs, v) ← located f (j.get "point")
  require (placed P B v) "a free parameter is out of its range"
  require ((runs.map (·.2)).sum = outcomes B v) s!"a point must have {outcomes B v} coordinates"
  let bounds ← match (few d runs).filter fun _ => (j.get "packing").isNull && !P.space.distinct && P.rule matches .score .. with
    | some (z, xs) => readCount j >>= count P B v z xs
    | none => covered (outcomes B v ≤ 200) "the orbit is too large to count" >>= fun _ => (plain (P.writtenOut B (sizesAt v))).piece j
  .ok (fromOne stated (sizesAt v) bounds)

theorem orbit_sound {stated j bounds} (h : orbit P B stated j = .ok bounds) : ∀ b ∈ bounds, AtSizes P B b := by
  simp only [orbit, bind_ok, require_ok] at h
  obtain ⟨⟨runs, v⟩, -, _, at_, _, -, h⟩ := h
  split at h <;> simp only [bind_ok] at h <;> obtain ⟨found, ⟨_, -, counted⟩, h⟩ := h <;> cases h
  · exact fromOne_sound (count_sound at_ counted)
  · exact fromOne_sound fun b m K _ _ laws => plain_sound _ j found counted b m K (laws ∘ usesExp_written) _

/-! ## All together -/

def inhabitant (P : Problem d f) (B : Blocks d) (j : Json) : Result Unit := do
  let (runs, v) ← located f j
  require (placed P B v && (runs.map (·.2)).sum = outcomes B v) "it is not in the space"
  if outcomes B v ≤ 200 then return ← (plain (P.writtenOut B (sizesAt v))).inhabitant j
  let spans {α} (sized : List (α × Nat)) := (sized.foldl (fun (all, first) (x, n) => ((x, first, first + n) :: all, first + n)) ([], 0)).1
  let deal : Deal d := (spans ((List.finRange d).map fun i => (i, ((B.size i).value (sizesAt v)).toNat))).flatMap fun (i, a, b) =>
    ((spans runs).map fun (x, c, e) => ((i, x), min b e - max a c)).filter (0 < ·.2)
  require (deal.inside P v.point) "it is not in the space"
  covered (!P.space.distinct || (P.space.candidates matches .reals) && (P.space.where matches .always) &&
    runs.all fun (x, _) => strictly (fun _ => x) P.space.each) "a nearby point with distinct coordinates is not shown"

def piece (P : Problem d f) (B : Blocks d) (stretches : List Decode.Stretch) (stated : List Bound) (j : Json) : Result (List Bound) :=
  if kindOf j = "domination" then readFamily d f stretches j >>= domination P B stated
  else if kindOf j = "fractional" then j.keys ["kind", "swaps"] >>= fun _ =>
    fractional P B stated (.ofFn fun i => if (B.units i).any (·.inA) then 0 else if (B.units i).any (·.inB) then 1 else 2 + i)
  else if kindOf j = "orbit" then orbit P B stated j
  else if kindOf j = "best-case" then j.keys ["kind"] >>= fun _ => never P B
  else leave "this kind of evidence is not covered on blocks that are not written out"

theorem piece_sound {stretches stated j bounds} (h : piece P B stretches stated j = .ok bounds) : ∀ b ∈ bounds, AtSizes P B b := by
  unfold piece at h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 h; exact domination_sound h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 h; exact fractional_sound h
  split at h
  · exact orbit_sound h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 h; exact never_sound h
  · cases h

theorem growing_of_never (h : AtSizes P B .neverA) (degree r s) : AtSizes P B (.growing degree true r s) := by
  refine fun K _ _ laws => ⟨fun _ w => ?_, fun _ => rfl⟩
  have follows (b) (weaker : weakens .neverA b) := weakens_holds (fun _ ⟨_, _, e⟩ => e ▸ InGroup.one) weaker (h K laws w)
  split
  · exact follows (.degreeAtLeast _) rfl
  · exact follows (.tendencyAtLeast _) rfl

def method (P : Problem d f) (B : Blocks d) (stretches : List Decode.Stretch) (stated : List Bound) : Method where
  inhabitant := inhabitant P B
  piece j := do
    let bounds ← at_ (kindOf j) (piece P B stretches stated j)
    .ok (bounds ++ stated.filter fun b => .neverA ∈ bounds && b matches .growing _ true ..)

theorem method_sound (stretches stated) : (method P B stretches stated).Gives (AtSizes P B) := by
  intro j _ h
  obtain ⟨bounds, found, ⟨⟩⟩ := bind_ok.1 h
  have sound := piece_sound (at_ok.1 found)
  refine List.forall_mem_append.2 ⟨sound, fun b m => ?_⟩
  obtain ⟨never, growing⟩ := Bool.and_eq_true_iff.1 (List.mem_filter.1 m).2
  split at growing
  · exact growing_of_never (sound _ (of_decide_eq_true never)) _ _ _
  · cases growing

end ExactRetarget.Checker.Sizes

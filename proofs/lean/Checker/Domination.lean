import Checker.Averages
import Checker.Copies

/-! # `domination`: each ψ = φᵢ⁻¹φⱼ makes B win wherever A did -/

namespace ExactRetarget.Checker

open Spec Shape

variable {d f : Nat} {P : Problem d f}

def Domination.asWritten (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bool :=
  keepsSpace P ψ && match P.rule with
  | .score a b => weighted P && dominates (given P) (bridge P mixtures ψ.inv) (bridge P mixtures ψ) 8 a b
  | .bandit b => Arms.rises P b ψ && Arms.rises P b ψ.inv
  | _ => false

theorem Domination.asWritten_sound {mixtures ψ} (inG : InGroup P.generators ψ) (h : asWritten P mixtures ψ) : Flips P ψ := by
  intro K _ _ laws v p here wins
  obtain ⟨keeps, h⟩ := Bool.and_eq_true_iff.1 h
  have there := here.move inG keeps
  refine ⟨there, ?_⟩
  split at h
  · rename_i rule
    obtain ⟨w, h⟩ := Bool.and_eq_true_iff.1 h
    rw [who_score rule] at wins ⊢
    have forth := bridge_spans (ψ := ψ.inv) there (by rwa [inv_move]) mixtures
    rw [inv_move] at forth
    exact dominates_flips (given_fits laws w here) (given_fits laws w there) forth (bridge_spans here there _) h wins
  · rename_i rule
    obtain ⟨forth, back⟩ := Bool.and_eq_true_iff.1 h
    have back := Arms.rises_le back here.1 (ψ.move p)
    rw [inv_move] at back
    simp only [who, rule, winner_A, winner_B] at wins ⊢
    exact Std.lt_of_le_of_lt (Arms.rises_le forth here.1 p) (Std.lt_of_lt_of_le wins back)
  · cases h

/-- Options are matched one to one, so where their weights differ it may help to cut them into equal pieces. -/
def Domination.flips (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bool :=
  asWritten P mixtures ψ || (Evened.unitOf P).any fun unit => asWritten (Evened.problem P unit) mixtures ψ

theorem Domination.flips_sound {mixtures ψ} (inG : InGroup P.generators ψ) (h : flips P mixtures ψ) : Flips P ψ := by
  refine (Bool.or_eq_true_iff.1 h).elim (asWritten_sound inG) fun h => ?_
  obtain ⟨unit, found, h⟩ := (Option.any_eq_true ..).1 h
  exact Evened.flips (Evened.unitOf_cuts found) (asWritten_sound (P := Evened.problem P unit) inG h)

/-- In either kind of space. -/
def Domination.turns (P : Problem d f) (mixtures : Mixtures d) (ψ : Perm d) : Bool :=
  if pointwise P then flips P mixtures ψ else Averages.dominates P mixtures ψ

theorem Domination.turns_sound {mixtures ψ} (inG : InGroup P.generators ψ) (h : turns P mixtures ψ) : Turns P ψ := by
  unfold turns at h; split at h
  · exact (flips_sound inG h).turns ‹_›
  · exact Averages.dominates_turns inG h

/-- The cell of an outcome, as the format defines it. Nothing rests on this: the swaps are checked like any family. -/
def cellOf (P : Problem d f) (first : Fin d) : List (Fin d) :=
  let rec coefficients (i : Fin (d + f)) : Condition (d + f) → List Rat
    | .sign _ x _ => [x i]
    | .and p q | .or p q => coefficients i p ++ coefficients i q
    | _ => []
  let rec names (i : Fin (d + f)) : Score (d + f) → Bool
    | .outcome j => i = j
    | .number _ | .utility _ | .mark _ => false
    | .exp x | .log x | .sum _ x | .greatest _ x | .least _ x => names i x
    | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y | .compare _ x y => names i x || names i y
    | .ite x y z => names i x || names i y || names i z
  let named (i : Fin d) := match P.rule with | .score a b => names (i.castAdd f) (.add a b) | _ => false
  let (units, lotteries) := P.options.partition fun o => (written .one o).1.length = 1
  let unitsOf (i) := (units.filter (·.vector i != 0)).map fun o => (o.vector i, o.inA, o.inB, o.weight, o.mark)
  let column (i : Fin d) := lotteries.map (·.vector i) ++ coefficients (i.castAdd f) P.space.where
  (List.finRange d).filter fun i => !named i && (unitsOf i).isPerm (unitsOf first) && column i == column first

/-- The k-th copy of each pair, for k below n. -/
def spelledOut (P : Problem d f) (n : Nat) (pairs : List (Fin d × Fin d)) : Option (List (Element P)) :=
  if full : P.generators.isNone ∧ n ≤ d then
    let cells := pairs.map fun (a, b) => (cellOf P a, cellOf P b)
    (List.range n).mapM fun k =>
      let swaps := cells.flatMap fun (a, b) => a.zip (b.drop (k * a.length))
      let table := Vector.ofFn fun i => ((swaps ++ swaps.map Prod.swap).lookup i).getD i
      if h : ∀ i, table.get (table.get i) = i then
        some ⟨⟨table.get, table.get, fun i => ⟨h i, h i⟩⟩, Option.isNone_iff_eq_none.1 full.1 ▸ .full⟩
      else none
  else none

def Domination.byCopies (P : Problem d f) (family : List (Element P)) : Bool :=
  let exchanges := Copied.exchanges (.of (setOf P .A)) (.of (setOf P .B))
  (Copied.still P family).isSome && family.all (exchanges ·.1) && family.Pairwise fun φ χ => exchanges (χ.1.inv.comp φ.1)

def Domination.ofFamily (P : Problem d f) (mixtures : Mixtures d) (family : List (Element P)) : Result (List Bound) :=
  if byCopies P family then .ok (familyBounds P family) else do
  covered ((family.length + 1) ^ 2 * P.options.length * (d + P.options.length) ≤ 50000000) "the family is too large to spell out"
  covered (family.all (turns P mixtures ·.1) && family.Pairwise fun φ χ => turns P mixtures (χ.1.inv.comp φ.1))
    "the permutations are not shown to dominate"
  .ok (familyBounds P family)

def Domination.check (P : Problem d f) (e : Domination P) : Result (List Bound) := do
  require (P.rule matches .score .. | .bandit _) "the rule is not a score or the bandit"
  match e.n, e.family with
  | none, .listed family => do
    require (family.all fun φ => (List.finRange d).all fun i => φ.1.to i = i) "n is not the family's size"
    covered (turns P e.mixtures .one) "the identity is not shown to dominate"
    .ok [.neverA]
  | some n, .listed family => do
    require (n = family.length) "n is not the family's size"
    ofFamily P e.mixtures family
  | none, .pairs _ => .error (.refused "blocks give finitely many copies")
  | some n, .pairs pairs =>
    match spelledOut P n pairs with
    | some family => ofFamily P e.mixtures family
    | none => .error (.unconfirmed "the blocks could not be spelled out")

theorem Domination.ofFamily_sound (mixtures family) : Sound P (ofFamily P mixtures family) := by
  intro bounds h
  unfold ofFamily at h
  split at h
  · rename_i copies
    simp only [byCopies, Bool.and_eq_true, Option.isSome_iff_exists, List.all_eq_true, decide_eq_true_eq] at copies
    obtain ⟨⟨⟨s, found⟩, each⟩, pairs⟩ := copies
    obtain ⟨plain, enough, tame⟩ := Copied.still_sound found
    cases h
    exact familyBounds_of_turns (fun φ m => (Copied.flips enough (tame φ m) (each φ m)).turns plain)
      (pairs.imp_of_mem fun a b h => (Copied.flips enough ((tame _ b).inv.comp (tame _ a)) h).turns plain)
  simp only [bind_ok, covered_ok, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨_, -, _, ⟨each, pairs⟩, ⟨⟩⟩ := h
  exact familyBounds_of_turns (fun φ m => turns_sound φ.2 (each φ m)) (pairs.imp fun {φ χ} h => turns_sound (χ.2.inv.comp φ.2) h)

theorem Domination.sound (P : Problem d f) (e : Domination P) : Sound P (Domination.check P e) := by
  intro bounds h
  obtain ⟨_, -, h⟩ := bind_ok.1 h
  split at h
  · simp only [bind_ok, covered_ok] at h
    obtain ⟨_, -, _, identity, ⟨⟩⟩ := h
    exact List.forall_mem_singleton.2 (turns_sound .one identity).never
  · obtain ⟨_, -, h⟩ := bind_ok.1 h
    exact ofFamily_sound _ _ _ h
  · cases h
  · split at h
    · exact ofFamily_sound _ _ _ h
    · cases h

end ExactRetarget.Checker

import Checker.Mdp.Bellman
import Checker.Mdp.Blind

/-! # Evidence about an MDP whose options are not listed: `domination` with witnesses, `bellman`, and `orbit` with a listing -/

namespace ExactRetarget.Checker.Markov

open Spec Shape

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {M : Mdp d f} {v : Point K f} {a b : Score (d + f)}
  {unseen : Point K f → Parameter K d → Winner}

def Unlisted (P : Problem d f) (M : Mdp d f) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ unseen, bound.Holds (P.mdpSettings (K := K) M unseen)

/-- What each check below may rely on. -/
structure Scored (P : Problem d f) (M : Mdp d f) (a b : Score (d + f)) : Prop where
  unlisted : P.options = []
  rule : P.rule = .score a b
  rows : stochastic M

theorem Scored.derived (h : Scored P M a b) {D} (found : discountOf P M = some D) : P.Derived M K := fun _ ranges =>
  let ⟨_, fits⟩ := discountOf_fits h.rows found ranges
  (options_exist fits.proper).imp fun _ options => ⟨options, fun ne => (ne h.unlisted).elim⟩

section
variable [Exp K]

noncomputable def settingOf (P : Problem d f) (M : Mdp d f) (a b : Score (d + f)) (unseen : Point K f → Parameter K d → Winner) (v : Point K f)
    (C : List (Offer K d)) : Setting K d where
  G := InGroup P.generators
  Θ θ := P.space.Holds (InGroup P.generators) v θ ∧ ∀ p, θ p ≠ 0 → M.Trained v p
  Wins w θ := Favours (a.among .A C v) (b.among .B C v) θ w ∨ ((∀ w', ¬Favours (a.among .A C v) (b.among .B C v) θ w') ∧ w = unseen v θ)

theorem Scored.settings (h : Scored P M a b) {S : Setting K d} :
    P.mdpSettings M unseen S ↔ ∃ v C, (∀ k, (P.ranges k).Holds fun _ => v k) ∧ M.Options v C ∧ S = settingOf P M a b unseen v C := by
  simp only [Problem.mdpSettings, h.unlisted, h.rule, settingOf]

theorem group_of (S : Setting K d) (h : P.mdpSettings M unseen S) : S.G = InGroup P.generators := let ⟨_, _, _, _, e⟩ := h; e ▸ rfl

theorem wins_single {C w} {p : Point K d} : (settingOf P M a b unseen v C).Wins w (single p) ↔ verdict (sceneAt C v p) a b = w := by
  simp [settingOf, favours_single, verdict, among_eq _ (side := .A) nofun, among_eq _ (side := .B) nofun, eq_comm]

theorem inside_single {C} {p : Point K d} :
    (settingOf P M a b unseen v C).Θ (single p) ↔ P.space.Holds (InGroup P.generators) v (single p) ∧ M.Trained v p := by
  simp only [settingOf, single_ne_zero, forall_eq]

end

/-! ## `domination` -/

/-- The outcomes that the optimal actions depend on. -/
def trainedOn (M : Mdp d f) : List (Fin d) :=
  let R := region M (numbers M) (M.optimal.map (·.1))
  (List.finRange d).filter fun i => R.any (M.features · i != 0)

theorem trained_fixed (proper : Proper M v) (steady : stationary M) {ψ : Perm d} (fixed : ∀ i ∈ trainedOn M, ψ.back i = i) {p : Point K d}
    (h : M.Trained v p) : M.Trained v (ψ.move p) := by
  intro entry m
  have same {π z} (visits : M.Visits v entry.1 π z) : inner (fun i => dot (M.features · i) z) (ψ.move p) = inner (fun i => dot (M.features · i) z) p := by
    obtain ⟨a, follows, visits, -⟩ := follows_of_visits proper steady visits
    have closed := region_closed (M := M) (numbers M) (M.optimal.map (·.1))
    have zero := visits.support proper (R := (· ∈ region M (numbers M) (M.optimal.map (·.1))))
      ⟨closed.1 _ (List.mem_map_of_mem m), fun s m => closed.2 s m _ (follows s)⟩
    refine tot_congr fun i => ?_
    by_cases paid : i ∈ trainedOn M
    · rw [Perm.move, fixed i paid]
    have unpaid : ∀ s ∈ region M (numbers M) (M.optimal.map (·.1)), M.features s i = 0 := by simpa [trainedOn] using paid
    have : dot (M.features · i) z = 0 := tot_zero fun s => by
      by_cases inside : s ∈ region M (numbers M) (M.optimal.map (·.1))
      · simp only [unpaid s inside, embed_zero, Lean.Grind.Semiring.zero_mul]
      · rw [zero s inside, Lean.Grind.Semiring.mul_zero]
    simp only [this, Lean.Grind.Semiring.zero_mul]
  obtain ⟨π, z, visits, first, best⟩ := h entry m
  exact ⟨π, z, visits, first, fun ρ y other => by simpa only [same visits, same other] using best ρ y other⟩

def writtenOut (D : Discount) (M : Mdp d f) : Option (List (Condition (d + f))) :=
  match D with
  | .fixed γ => M.optimal.mapM (optimality M γ)
  | .free .. => none

def keepsAll (P : Problem d f) (M : Mdp d f) (D : Discount) (Ψ : List (Perm d)) : Bool :=
  let paid := trainedOn M
  Ψ.all (keepsSpace P) && (Ψ.all (fun ψ => paid.all fun i => ψ.back i = i) ||
    (writtenOut D M).any fun all => let c := all.foldr .and .always; Ψ.all fun ψ => entails c (pulled (widen f ψ) c))

theorem keepsAll_sound {D : Discount} {x} (fits : D.Fits M v x) (steady : stationary M) {Ψ ψ} (h : keepsAll P M D Ψ) (m : ψ ∈ Ψ)
    (inG : InGroup P.generators ψ) {p} (allowed : Allowed P v p) (trained : M.Trained v p) : Allowed P v (ψ.move p) ∧ M.Trained v (ψ.move p) := by
  simp only [keepsAll, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, Option.any_eq_true, decide_eq_true_eq] at h
  refine ⟨allowed.move inG (h.1 ψ m), ?_⟩
  obtain fixed | ⟨all, written, kept⟩ := h.2
  · exact trained_fixed fits.proper steady (fixed ψ m) trained
  cases D
  case free => cases written
  have same := trained_iff fits.proper (fun g e => (fits.rate g e).trans (Poly.eval_of _)) written
  rw [← same, ← all_holds] at trained ⊢
  exact extend_move ψ p v ▸ (pulled_holds _).1 (entails_holds (kept ψ m) trained)

structure Witnessed (P : Problem d f) (n : Nat) where
  /-- `none` says that the identity dominates. -/
  family : Option (List (Element P))
  policies : List (Fin n × Vector Nat n)
  mixtures : List (List (Rat × Nat))
  embeddings : List (Embedding n)

/-- A policy's visits are computed here, and action 0 is taken where it stops. So its terms, and what a mixture is for, are not read. -/
def readWitnessed (P : Problem d f) (M : Mdp d f) (j : Json) : Result (Witnessed P M.n) := do
  j.keys ["kind", "n", "family", "mixtures", "witnesses"]
  let w := j.get "witnesses"
  w.keys ["nodes", "policies", "embeddings"]
  let family ← Decode.family P (j.get "family")
  let n ← (j.get "n").extended (Json.atLeast 1)
  expect (n.elim (family.all fun φ => ∀ i, φ.1.to i = i) (· = family.length)) "n is not the family's size"
  let table {α} (first : Vector α M.n) (entries : List (Fin M.n × α)) := entries.foldl (fun all (s, x) => all.set s x) first
  let policies ← (w.get "policies").each fun policy => do
    policy.keys ["start", "actions", "visits", "excess"]
    let actions ← (policy.get "actions").each (Json.pair (Json.index M.n) (Json.under (2 ^ 62)))
    expect (actions.all fun (s, k) => k < (M.actions s).length) "a policy takes an action that its state does not have"
    let start ← (policy.get "start").index M.n
    expect (start ∈ M.starts) "a policy does not begin at a start"
    return (start, table (.replicate _ 0) actions)
  let mixtures ← (j.get "mixtures").each (Json.pair pure (·.each (Json.pair Json.number pure)))
  let embeddings ← (w.get "embeddings").each fun embedding => do
    let .list [start, target, images] := embedding | refuse "an embedding has three parts"
    return (← start.index M.n, ← target.index M.n, table (.ofFn id) (← images.each (Json.pair (Json.index M.n) (Json.index M.n))))
  return ⟨n.map fun _ => family, policies, mixtures.filterMap (·.2.mapM fun (c, i) => (i.under policies.length).toOption.map (c, ·)), embeddings⟩

def Witnessed.grounds (e : Witnessed P M.n) (D : Discount) : Grounds M :=
  let N := known D M e.policies
  let members := Memo.of (N.some D)
  let option (i : Nat) := e.policies[i]?.bind fun (start, actions) => (witness D M start (planOf M start actions)).map (·.option)
  ⟨D, N, members.get, (e.mixtures.filter (1 < ·.length)).filterMap (·.mapM fun (c, i) => (option i).map (c, ·)), e.embeddings⟩

theorem Witnessed.grounds_valid (e : Witnessed P M.n) {D : Discount} {x} (fits : D.Fits M v x) (plain : plainly M) : (e.grounds D).Valid v x :=
  ⟨fits, plain, known_valid fits plain _, fun s _ m => by
    simp only [grounds, Memo.get_of] at m; exact (known_valid fits plain _).some fits plain m⟩

def dominated (P : Problem d f) (G : Grounds M) (a b : Score (d + f)) (base : List (Perm d)) : Bool :=
  let Ψ := base ++ base.map (·.inv)
  let L := G.bridge (coordinateSigns P) Ψ
  (plainly M && pointwise P) && (!(G.members .A).isEmpty && !(G.members .B).isEmpty) && keepsAll P M G.D base &&
    (dominates (given P M) L L 8 a b || outnumbered G a b)

theorem single_of_inside (plain : pointwise P) {G θ} (h : P.space.Holds G v θ) : ∃ p, θ = single p := by
  have := h.2
  simp only [pointwise, Bool.and_eq_true] at plain
  cases e : P.space.candidates <;> simp only [e, Perm.act_single] at this plain <;> grind

theorem dominated_sound [Exp K] (laws : P.rule.usesExp → ExpLaws K) {G : Grounds M} {x} (valid : plainly M → G.Valid v x) {base ψ}
    (h : dominated P G a b base) (m : ψ ∈ base) (inG : InGroup P.generators ψ) (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) {C}
    (options : M.Options v C) : Retargets (settingOf P M a b unseen v C) ψ := by
  simp only [dominated, Bool.and_eq_true, Bool.not_eq_true', List.isEmpty_eq_false_iff] at h
  obtain ⟨⟨⟨⟨plain, points⟩, A, B⟩, keeps⟩, dominates⟩ := h
  have valid := valid plain
  intro θ inΘ won
  obtain ⟨p, rfl⟩ := single_of_inside points inΘ.1
  obtain ⟨holds, trained⟩ := inside_single.1 inΘ
  have here : Allowed P v p := ⟨ranges, holds⟩
  obtain ⟨there, still⟩ := keepsAll_sound valid.fits (by simp only [plainly, Bool.and_eq_true] at plain; exact plain.1.1) keeps m inG here trained
  have some {s} (h : G.members s ≠ []) : ∃ y, Has M v y s := (List.exists_mem_of_ne_nil _ h).elim fun q m => ⟨_, valid.members s q m⟩
  replace dominates := (Bool.or_eq_true_iff.1 dominates).resolve_right fun h =>
    outnumbered_sound valid options (some A) (some B) h p (wins_single.1 won)
  have fits {p} := given_fits (p := p) laws valid.fits.proper plain options (some A) (some B)
  have forth : ψ ∈ base ++ base.map (·.inv) := List.mem_append_left _ m
  have back : ψ.inv ∈ base ++ base.map (·.inv) := List.mem_append_right _ (List.mem_map_of_mem m)
  have home := valid.spans options back forth (coordinateSigns_hold there) (fits there).filled
  rw [inv_move] at home
  have flipped := dominates_flips (fits here) (fits there) (valid.spans options forth back (coordinateSigns_hold here) (fits here).filled)
    home dominates (wins_single.1 won)
  rw [Perm.act_single]
  exact ⟨inside_single.2 ⟨there.2, still⟩, wins_single.2 flipped, fun h => nomatch flipped.symm.trans (wins_single.1 h)⟩

def products : List (Perm d) → List (Perm d)
  | [] => []
  | φ :: rest => φ :: rest.map (·.inv.comp φ) ++ products rest

theorem mem_products {family : List (Perm d)} : (∀ φ ∈ family, φ ∈ products family) ∧ family.Pairwise fun φ χ => χ.inv.comp φ ∈ products family := by
  induction family with
  | nil => simp
  | cons φ rest ih =>
    exact ⟨List.forall_mem_cons.2 ⟨.head _, fun χ m => List.mem_append_right _ (ih.1 χ m)⟩, List.pairwise_cons.2
      ⟨fun χ m => List.mem_append_left _ (.tail _ (List.mem_map.2 ⟨χ, m, rfl⟩)), ih.2.imp (List.mem_append_right _)⟩⟩

def Witnessed.check (e : Witnessed P M.n) (D : Discount) (a b : Score (d + f)) : Result (List Bound) := do
  let family := e.family.getD [⟨.one, .one⟩]
  covered (!family.isEmpty && dominated P (e.grounds D) a b (products (family.map (·.1)))) "the permutations are not shown to dominate"
  .ok ((if e.family.isNone then [.neverA] else consequences (.degreeAtLeast family.length)) ++
    if keepsAll P M D (generators P.generators) then [.simple] else [])

theorem Witnessed.sound {e : Witnessed P M.n} (scored : Scored P M a b) {D bounds} (found : discountOf P M = some D) (h : e.check D a b = .ok bounds) :
    ∀ bound ∈ bounds, Unlisted P M bound := by
  simp only [check, bind_ok, covered_ok, Bool.and_eq_true] at h
  obtain ⟨_, ⟨some, dominated⟩, h⟩ := h
  cases h
  intro bound m K _ _ laws unseen
  generalize named : e.family.getD [⟨.one, .one⟩] = family at some dominated m
  have retargets {S} (hS : P.mdpSettings M unseen S) {ψ} (m : ψ ∈ products (family.map (·.1))) (inG : InGroup P.generators ψ) : Retargets S ψ := by
    obtain ⟨v, C, ranges, options, rfl⟩ := scored.settings.1 hS
    obtain ⟨x, fits⟩ := discountOf_fits scored.rows found ranges
    exact dominated_sound laws (e.grounds_valid fits) dominated m inG ranges options
  have each {S} (hS : P.mdpSettings M unseen S) {φ} (m : φ ∈ family) := retargets hS (mem_products.1 _ (List.mem_map_of_mem m)) φ.2
  rcases List.mem_append.1 m with m | m
  · split at m
    · rw [Option.isNone_iff_eq_none.1 ‹e.family.isNone›] at named
      exact List.mem_singleton.1 m ▸ fun S hS => (each hS (φ := ⟨.one, .one⟩) (named ▸ .head _)).never
    refine consequences_hold (a := .degreeAtLeast _) group_of (fun S hS => ?_) m
    exact retargetable_of_family (fun i => family[i].1) (fun i => by rw [group_of S hS]; exact family[i].2) (fun i => each hS (List.getElem_mem _)) fun i j lt =>
      retargets hS (List.pairwise_iff_getElem.1 (List.pairwise_map.1 mem_products.2) i j i.2 j.2 lt) (family[j].2.inv.comp family[i].2)
  obtain ⟨closed, m⟩ := List.mem_ite_nil_right.1 m
  obtain ⟨φ, mφ⟩ := List.exists_mem_of_ne_nil family (by simpa using some)
  rw [List.mem_singleton.1 m]
  refine ⟨φ.1, fun S hS => ⟨fun ψ θ inG inΘ => ?_, by rw [group_of S hS]; exact φ.2, fun θ inΘ won => (each hS mφ θ inΘ won).2.1⟩⟩
  obtain ⟨v, C, ranges, -, rfl⟩ := scored.settings.1 hS
  obtain ⟨x, fits⟩ := discountOf_fits scored.rows found ranges
  simp only [Markov.dominated, plainly, Bool.and_eq_true] at dominated
  obtain ⟨⟨⟨steady, -⟩, -⟩, points⟩ := dominated.1.1.1
  refine generated (motive := fun ψ => (settingOf P M a b unseen v C).Θ (ψ.act θ)) inΘ (fun g mg ψ inΘ => ?_) inG
  obtain ⟨p, e⟩ := single_of_inside points inΘ.1
  obtain ⟨holds, trained⟩ := inside_single.1 (e ▸ inΘ)
  obtain ⟨there, still⟩ := keepsAll_sound fits steady closed mg (generators_inGroup mg) ⟨ranges, holds⟩ trained
  rw [Perm.comp_act, e, Perm.act_single]
  exact inside_single.2 ⟨there.2, still⟩

/-! ## At one value of the free parameters -/

def rateAt (M : Mdp d f) (values : Point Rat f) : Rat := match M.criterion with | .discounted g => g.elim id values | _ => 0

theorem rateAt_rate (values : Point Rat f) : Rate M (values.embed : Point K f) (rateAt M values) := fun g e => by
  cases g <;> simp [rateAt, e, Point.embed]

theorem ranges_hold {values} (h : inRanges P values) (k) : (P.ranges k).Holds fun _ => (Point.embed values : Point K f) k :=
  (passes_iff (fun _ => values k) _).2 (List.all_eq_true.1 h k (List.mem_finRange k))

def estimator (M : Mdp d f) (γ : Rat) : Option (Shows d M.n → Estimate) :=
  match M.criterion with
  | .finalState (steps + 1) =>
    if byActions M ∧ steps < 10000 then let filled := finalFilled M steps; some (finalEstimate M steps filled ·.point.point) else none
  | _ => if plainly M then let N := known (.fixed γ) M []; some fun shown => estimate M γ N shown.pool shown.tilt shown.point.point else none

theorem estimator_valid (proper : Proper M v) {γ E} (rate : Rate M v γ) (h : estimator M γ = some E) (shown) :
    (E shown).Valid M v shown.point.point.embed := by
  unfold estimator at h
  split at h <;> obtain ⟨good, h⟩ := Option.ite_none_right_eq_some.1 h <;> cases h
  · exact finalEstimate_valid proper.rows ‹_› good.1 _
  · exact estimate_valid proper rate good (known_valid (fixed_fits proper rate) good _) ..

def Bellman.unlisted (e : Bellman d f M.n) (P : Problem d f) (a b : Score (d + f)) : Result (List Bound) := do
  let values := e.values.point
  require (inRanges P values) "a free parameter is out of its range"
  let test ← candidate P
  let γ := rateAt M values
  let E ← need (estimator M γ) "destinations under a horizon are not covered"
  let written := M.optimal.map fun entry => (entry, optimality M γ entry)
  let may (q : Spot d) := member P test values q && written.all (·.2.all (passes (joined q.point values)))
  e.count P.generators may fun shown =>
    let best := (written.filter (·.2.isNone)).map fun e => (isBest M γ shown.pool shown.point.point e.1).filter fun _ => stationary M
    if !may shown.point || some false ∈ best then ⟨false, true, true⟩ else
      let F := (E shown).finding a b (joined shown.point.point values)
      if best.all (· = some true) then F else ⟨false, F.notForB, false⟩

theorem Bellman.unlisted_sound {e : Bellman d f M.n} (scored : Scored P M a b) {D bounds} (found : discountOf P M = some D)
    (h : e.unlisted P a b = .ok bounds) : ∀ bound ∈ bounds, Unlisted P M bound := by
  intro bound m K _ _ laws unseen
  simp only [unlisted, bind_ok, require_ok, need_ok] at h
  obtain ⟨_, ranges, test, tests, E, chosen, h⟩ := h
  have ranges := ranges_hold (K := K) ranges
  obtain ⟨_, proper, -⟩ := discountOf_fits scored.rows found ranges
  have rate := rateAt_rate (K := K) (M := M) e.values.point
  obtain ⟨C, options⟩ := options_exist proper
  have written {entry c} (h : optimality M (rateAt M e.values.point) entry = some c) (q : Spot d) :
      passes (joined q.point e.values.point) c ↔ Best M (e.values.point.embed : Point K f) q.point.embed entry := by
    rw [← optimality_iff proper rate h, extend_embed, passes_iff]
  have may (q : Spot d) (inΘ : (settingOf P M a b unseen (e.values.point.embed : Point K f) C).Θ (atom q)) : (member P test e.values.point q &&
      (M.optimal.map fun entry => (entry, optimality M (rateAt M e.values.point) entry)).all (·.2.all (passes (joined q.point e.values.point)))) = true := by
    obtain ⟨holds, trained⟩ := inside_single.1 inΘ
    exact Bool.and_eq_true_iff.2 ⟨(member_iff tests q).1 holds, List.all_eq_true.2 (List.forall_mem_map.2 fun entry m =>
      (Option.all_eq_true _ _).2 fun c h => (written h q).2 (trained entry m))⟩
  refine count_sound h group_of (scored.settings.2 ⟨_, C, ranges, options, rfl⟩) may (fun shown => ?_) bound m
  have best {entry yes} (h : (isBest M (rateAt M e.values.point) shown.pool shown.point.point entry).filter (fun _ => stationary M) = some yes) :=
    isBest_sound proper rate (Option.filter_eq_some_iff.1 h).2 (Option.filter_eq_some_iff.1 h).1
  have fits := (estimator_valid proper rate chosen shown).finding (a := a) (b := b) options (by simpa only [scored.rule, Rule.usesExp] using laws)
  split
  · rename_i out
    refine ⟨nofun, fun _ inΘ _ => ?_⟩
    simp only [may _ inΘ, Bool.not_true, Bool.false_or, decide_eq_true_eq, List.filter_map, List.map_map, List.mem_map, List.mem_filter] at out
    obtain ⟨entry, ⟨m, -⟩, no⟩ := out
    exact nomatch (best no).1 ((inside_single.1 inΘ).2 entry m)
  rename_i inside
  split
  case isFalse => exact ⟨nofun, fun k _ won => fits.2 k (wins_single.1 won)⟩
  rename_i trained
  simp only [Bool.or_eq_true, not_or, Bool.not_eq_true', Bool.not_eq_false, Bool.and_eq_true, List.all_eq_true, List.forall_mem_map] at inside
  refine ⟨fun k => ⟨inside_single.2 ⟨(member_iff tests _).2 inside.1.1, fun entry m => ?_⟩, wins_single.2 (fits.1 k)⟩, fun k _ won => fits.2 k (wins_single.1 won)⟩
  cases c : optimality M (rateAt M e.values.point) entry
  · exact (best (of_decide_eq_true (List.all_eq_true.1 trained _ (List.mem_map_of_mem (List.mem_filter.2 ⟨List.mem_map_of_mem m, by simp [c]⟩))))).2 rfl
  · exact (written c _).1 (by simpa [c] using inside.1.2 entry m)

/-- The problem at these values, with its options listed and its optimal actions written out. -/
def pinned (P : Problem d f) (values : Point Rat f) (C : List (Choice d)) (conditions : List (Condition (d + f))) : Problem d f :=
  { narrowed P conditions with options := C, ranges := fun k => .sign ⟨false, true, false⟩ (fun _ => 1) (-values k) }

def choiceOf (e : Spot d × Bool × Bool) : Choice d := ⟨e.1.point, e.2.1, e.2.2, 1, 0⟩

theorem among_listed [Exp K] (x : Score (d + f)) {side} (named : side ≠ .X) (entries : List (Spot d × Bool × Bool)) :
    x.among side ((entries.map choiceOf).map offer) v =
      fun p => x.value (members (entries.map choiceOf) (entries.map choiceOf) side) (entries.map choiceOf) p v [] := by
  funext p; rw [among_eq _ named, value_sceneOf, sceneAt]; simp only [List.map_map]; rfl

def withoutListing : Json → Json
  | .object fields => .object (fields.map fun (key, x) => (key, if key = "listing" then .null else x))
  | j => j

/-- The options are derived here, so the listing is not read. -/
def orbit (P : Problem d f) (M : Mdp d f) (j : Json) : Result (List Bound) := do
  let (_, values) ← at_ "orbit" (Decode.located d f (j.get "point"))
  require (inRanges P (Spot.point values)) "orbit: a free parameter is out of its range"
  let γ := rateAt M (Spot.point values)
  let found ← need (derive M γ searched) "the MDP has too many policies to try"
  require (found.any (·.2.1) && found.any (·.2.2)) "orbit: A or B has no option"
  let conditions ← need (M.optimal.mapM (optimality M γ)) "an optimal action has too many policies to try"
  let bounds ← (plain (pinned P (Spot.point values) (found.map choiceOf) conditions)).piece (withoutListing j)
  .ok (bounds.filter isUpper)

theorem orbit_sound (scored : Scored P M a b) {D j bounds} (found : discountOf P M = some D) (h : orbit P M j = .ok bounds) :
    ∀ bound ∈ bounds, Unlisted P M bound := by
  simp only [orbit, bind_ok, require_ok, need_ok] at h
  obtain ⟨⟨_, values⟩, -, _, ranges, entries, derived, _, -, conditions, written, all, checked, h⟩ := h
  cases h
  intro bound m K _ _ laws unseen
  obtain ⟨m, upper⟩ := List.mem_filter.1 m
  have shown := plain_sound (pinned P (Spot.point values) (entries.map choiceOf) conditions) (withoutListing j) all checked bound m
  clear checked
  refine upper_widens ?_ upper (shown K laws unseen)
  clear shown
  rintro _ ⟨v, same, rfl⟩
  obtain rfl : v = (Spot.point values).embed := funext fun k => by
    have := same k
    simp [pinned, Condition.Holds, Signs.Hold, dot, embed_neg] at this
    rw [Point.embed]; clear same; grind
  have ranges := ranges_hold (K := K) ranges
  obtain ⟨_, proper, -⟩ := discountOf_fits scored.rows found ranges
  have rate := rateAt_rate (K := K) (M := M) (Spot.point values)
  refine scored.settings.2 ⟨_, _, ranges, derive_sound proper rate derived (C := entries.map choiceOf) (.of_eq ?_), ?_⟩
  · rw [List.map_map]; exact List.map_id'' (f := entryOf ∘ choiceOf) (fun e => Prod.ext (Spot.ext (Spot.point_of e.1.point)) rfl) _
  have space := @narrowed_holds K _ d f P (Spot.point values).embed conditions
  simp only [settingOf, among_listed a (side := .A) nofun, among_listed b (side := .B) nofun, Setting.mk.injEq]
  refine ⟨rfl, funext fun θ => propext (space.trans (by simp only [trained_iff proper rate written]; rfl)), funext fun w => funext fun θ => ?_⟩
  have rule : (pinned P (Spot.point values) (entries.map choiceOf) conditions).rule = .score a b := scored.rule
  rw [rule]
  rfl

/-- A point that leaves Θ, whatever the options are. -/
def leaving (P : Problem d f) (M : Mdp d f) (e : Counterexample P) : Result (List Bound) :=
  match e.points, e.leaving with
  | [(p, values)], some φ => do
    let v := Spot.point values
    let conditions ← need (M.optimal.mapM (optimality M (rateAt M v))) "an optimal action has too many policies to try"
    let Q := narrowed P conditions
    let test ← candidates Q
    require (inRanges P v && admits Q test v p && !admits Q test v (moved φ.1 p)) "the point must be in the space, and leave it"
    .ok [.notSimple]
  | _, _ => refuse "there must be one point, which leaves the space"

theorem leaving_sound (scored : Scored P M a b) {D e bounds} (found : discountOf P M = some D) (h : leaving P M e = .ok bounds) :
    ∀ bound ∈ bounds, Unlisted P M bound := by
  unfold leaving at h
  split at h
  case h_2 => cases h
  rename_i p values φ _ _
  simp only [bind_ok, require_ok, need_ok, Bool.and_eq_true] at h
  obtain ⟨conditions, written, test, tests, _, ⟨⟨ranges, inside⟩, outside⟩, ⟨⟩⟩ := h
  refine List.forall_mem_singleton.2 fun K _ _ laws unseen ⟨_, simple⟩ => ?_
  have ranges := ranges_hold (K := K) ranges
  obtain ⟨_, proper, -⟩ := discountOf_fits scored.rows found ranges
  obtain ⟨C, options⟩ := options_exist proper
  have space (q) : (settingOf P M a b unseen ((Spot.point values).embed : Point K f) C).Θ (stands (narrowed P conditions) q) ↔
      admits (narrowed P conditions) test (Spot.point values) q := by
    rw [← admits_iff (K := K) tests, narrowed_holds]
    simp only [trained_iff proper (rateAt_rate _) written]; rfl
  have stays := (simple _ (scored.settings.2 ⟨_, C, ranges, options, rfl⟩)).1 φ.1 _ φ.2 ((space p).2 inside)
  rw [act_stands, space] at stays
  simp [stays] at outside

/-! ## Witnesses, where the options are listed as well -/

/-- The problem without its list. -/
def bare (P : Problem d f) : Problem d f := { P with options := [] }

omit [OrderedField K] in
theorem lower_narrows {some all : Settings K d} (inside : ∀ S, some S → all S) {b} (lower : isUpper b = false) (h : b.Holds all) :
    b.Holds some := by
  cases b <;> try cases lower
  case simple => exact h.imp fun _ k S m => k S (inside S m)
  case growing => exact h
  all_goals exact fun S m => h S (inside S m)

def witnessed (P : Problem d f) (M : Mdp d f) (j : Json) : Result (List Bound) :=
  match P.rule with
  | .score a b => do
    covered (stochastic M && P.options.all fun o => o.weight = 1 && o.mark = 0) "these options have weights or marks"
    let D ← need (discountOf (bare P) M) "the discount is not shown to lie in [0, 1)"
    let bounds ← (← readWitnessed (bare P) M j).check D a b
    .ok (bounds.filter (!isUpper ·))
  | _ => leave "witnesses are covered only under a score"

theorem witnessed_sound {γ j bounds} (derived : listed P M = .ok γ) (h : witnessed P M j = .ok bounds) : ∀ bound ∈ bounds, Unlisted P M bound := by
  unfold witnessed at h
  split at h
  case h_2 => cases h
  rename_i a b rule
  simp only [bind_ok, covered_ok, need_ok, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨_, ⟨rows, plain⟩, D, found, e, -, all, checked, ⟨⟩⟩ := h
  have scored : Scored (bare P) M a b := ⟨rfl, rule, rows⟩
  intro bound m K _ _ laws unseen
  obtain ⟨m, lower⟩ := List.mem_filter.1 m
  refine lower_narrows ?_ (by simpa using lower) (Witnessed.sound scored found checked bound m K laws unseen)
  rintro _ ⟨v, _, ranges, -, rfl⟩
  obtain ⟨some, -, -, options⟩ := listed_sound (K := K) derived v
  refine scored.settings.2 ⟨v, _, ranges, options, ?_⟩
  obtain ⟨entries, same⟩ : ∃ entries : List (Spot d × Bool × Bool), P.options = entries.map choiceOf := by
    refine ⟨P.options.map fun o => (.of o.vector, o.inA, o.inB), ?_⟩
    rw [List.map_map]
    refine (List.map_id _).symm.trans (List.map_congr_left fun o m => ?_)
    have := plain o m
    cases o; simp_all [choiceOf]
  rw [same] at some ⊢
  simp only [settingOf, among_listed a (side := .A) nofun, among_listed b (side := .B) nofun, rule]
  obtain _ | _ := entries
  · exact absurd rfl some
  · rfl

/-! ## All together -/

/-- Where optimal actions are not written out, the format asks for one reward in all the states that they read. -/
def inhabitant (P : Problem d f) (M : Mdp d f) (D : Discount) (j : Json) : Result Unit :=
  match writtenOut D M with
  | some conditions => (plain (narrowed P conditions)).inhabitant j
  | none => do
    (plain P).inhabitant j
    let r := (rewards M (Spot.point (← Decode.located d f j).1)).point
    let R := region M (numbers M) (M.optimal.map (·.1))
    covered (R.isEmpty || pointwise P && R.all fun s => R.head?.all (r s = r ·) && (r s = 0 || !(M.actions s).isEmpty))
      "the actions are not shown to be optimal there"

def unlisted (P : Problem d f) (M : Mdp d f) (D : Discount) (a b : Score (d + f)) : Method where
  inhabitant := inhabitant P M D
  piece j :=
    if kindOf j = "domination" then at_ "domination" (readWitnessed P M j >>= (·.check D a b))
    else if kindOf j = "bellman" then at_ "bellman" (readBellman M j >>= (·.unlisted P a b))
    else if kindOf j = "orbit" then orbit P M j
    else if kindOf j = "counterexample" then at_ "counterexample" (Decode.counterexample P j >>= leaving P M)
    else leave "this kind of evidence is not covered where an MDP's options are not listed"

theorem unlisted_sound (scored : Scored P M a b) {D} (found : discountOf P M = some D) : (unlisted P M D a b).Gives (Unlisted P M) := by
  intro j bounds h
  simp only [unlisted] at h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 (at_ok.1 h); exact Witnessed.sound scored found h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 (at_ok.1 h); exact Bellman.unlisted_sound scored found h
  split at h
  · exact orbit_sound scored found h
  split at h
  · obtain ⟨_, -, h⟩ := bind_ok.1 (at_ok.1 h); exact leaving_sound scored found h
  · cases h

def method (P : Problem d f) (M : Mdp d f) : Result Method :=
  match P.options, P.rule with
  | [], .score a b => do
    covered (stochastic M) "an action is not a distribution"
    let D ← need (discountOf P M) "the discount is not shown to lie in [0, 1)"
    .ok (unlisted P M D a b)
  | _, _ => do
    let γ ← listed P M
    let conditions ← need (M.optimal.mapM (optimality M γ)) "an optimal action has too many policies to try"
    let m := withBellman (narrowed P conditions) M
    .ok ⟨m.inhabitant, fun j =>
      if kindOf j = "domination" && !(j.get "witnesses").isNull then at_ "domination" (witnessed P M j) else m.piece j⟩

theorem method_sound {m} (h : method P M = .ok m) : m.Gives fun bound => Unlisted P M bound ∧ ∀ (K : Type) [OrderedField K], P.Derived M K := by
  unfold method at h
  split at h <;> simp only [bind_ok, covered_ok, need_ok] at h
  · obtain ⟨_, rows, D, found, h⟩ := h
    cases h
    have scored : Scored P M _ _ := ⟨‹_›, ‹_›, rows⟩
    exact (unlisted_sound scored found).mono fun _ holds => ⟨holds, fun _ _ => scored.derived found⟩
  · obtain ⟨γ, listed, conditions, written, h⟩ := h
    cases h
    refine fun j bounds h bound m => ⟨?_, fun _ _ => listed_derived listed⟩
    dsimp only at h
    split at h
    · exact witnessed_sound listed (at_ok.1 h) bound m
    · exact fun K _ _ laws unseen => listed_settings listed written unseen ▸ withBellman_sound j bounds h bound m K laws unseen

end ExactRetarget.Checker.Markov

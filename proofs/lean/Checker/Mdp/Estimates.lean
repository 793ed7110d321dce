import Checker.Mdp.Witnesses

/-! # Who wins at one point, from policies that attain values and from solutions of Bellman's equations that cap them -/

namespace ExactRetarget.Checker.Markov

open Spec Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {γ : Rat} {y : Point K d} {p : Point Rat d}

/-- What is known of the utilities in each set. -/
structure Estimate where
  /-- Each is reached by some option. -/
  reached : SetName → List Rat
  /-- Each option is at most one of these. -/
  caps : SetName → Option (List Rat)
  /-- Every option of B is below each of these. -/
  above : List Rat
  filled : Bool

structure Estimate.Valid (E : Estimate) (M : Mdp d f) (v : Point K f) (p : Point K d) : Prop where
  reached : ∀ s, ∀ c ∈ E.reached s, ∃ y, Has M v y s ∧ embed c ≤ inner y p
  caps : ∀ s all, E.caps s = some all → ∀ y, Has M v y s → ∃ c ∈ all, inner y p ≤ embed c
  above : ∀ c ∈ E.above, ∀ y, Has M v y .B → inner y p < embed c
  filled : E.filled → (∃ y, Has M v y .A) ∧ ∃ y, Has M v y .B

/-- The best utility in a set, if it is known. -/
def Estimate.top (E : Estimate) (s : SetName) : Option Rat := (E.reached s).find? fun top => (E.caps s).any (·.all (· ≤ top))

/-- What is shown of one point. -/
structure Finding where
  (forA notForB : Bool)
  /-- Nothing more could be shown. -/
  settled : Bool

def Finding.of (w : Winner) : Finding := ⟨w = .A, w ≠ .B, true⟩

def Finding.Fits (F : Finding) (w : Winner) : Prop := (F.forA → w = .A) ∧ (F.notForB → w ≠ .B)

theorem Finding.of_fits (w) : (Finding.of w).Fits w := ⟨of_decide_eq_true, of_decide_eq_true⟩

def Finding.nothing : Finding := ⟨false, false, false⟩

/-- Where the score is 1 for a set that holds a best option, it is enough to compare with the best of all. -/
def Estimate.optimal (E : Estimate) : Finding := (E.top .C).elim .nothing fun top =>
  let holds (s) := (E.reached s).any (top ≤ ·)
  let lacks (s) := (E.caps s).any (·.all (· < top))
  let lacksB := lacks .B || E.above.any (· ≤ top)
  ⟨holds .A && lacksB, holds .A || lacksB, (holds .A || lacks .A) && (holds .B || lacksB)⟩

def Estimate.finding (E : Estimate) (a b : Score n) (coordinates : Point Rat n) : Finding :=
  if a = b ∧ a ∈ attains true (extreme true .X) ∧ E.filled then E.optimal else
  match E.top .A, E.top .B, E.top .C with
  | some A, some B, some C =>
    if onlyBest a ∧ onlyBest b ∧ A ≤ C ∧ B ≤ C then
      (judge a b [⟨fun _ => A, true, false, 1, 0⟩, ⟨fun _ => B, false, true, 1, 0⟩, ⟨fun _ => C, false, false, 1, 0⟩] coordinates).elim .nothing .of
    else .nothing
  | _, _, _ => .nothing

section
variable {E : Estimate} {C : List (Offer K d)} {θ : Point K d}

theorem le_best (options : M.Options v C) {s} (has : Has M v y s) : inner y θ ≤ best true ((sceneAt C v θ).sets s) :=
  le_greatest ((mem_sceneAt options).2 ⟨y, has, rfl⟩) fun o => facing true o.utility

theorem best_attained (options : M.Options v C) {s} (has : Has M v y s) (θ) : ∃ z, Has M v z s ∧ best true ((sceneAt C v θ).sets s) = inner z θ := by
  obtain ⟨_, m, e⟩ := greatest_attained (List.ne_nil_of_mem ((mem_sceneAt (p := θ) options).2 ⟨y, has, rfl⟩)) fun o => facing true o.utility
  obtain ⟨z, has, rfl⟩ := (mem_sceneAt options).1 m
  exact ⟨z, has, e.symm⟩

theorem Estimate.Valid.top (h : E.Valid M v θ) (options : M.Options v C) {s top} (e : E.top s = some top) :
    best true ((sceneAt C v θ).sets s) = embed top := by
  obtain ⟨y, has, low⟩ := h.reached s top (List.mem_of_find?_eq_some e)
  obtain ⟨all, capped, below⟩ := (Option.any_eq_true _ _).1 (List.find?_some e :)
  obtain ⟨z, hz, same⟩ := best_attained options has θ
  obtain ⟨c, m, high⟩ := h.caps s all capped z hz
  exact Std.le_antisymm (same ▸ Std.le_trans high (embed_le.2 (of_decide_eq_true (List.all_eq_true.1 below c m)))) (Std.le_trans low (le_best options has))

variable [Exp K]

open Classical in
theorem Estimate.Valid.optimal (h : E.Valid M v θ) (options : M.Options v C) (filled : E.filled) {a}
    (m : a ∈ attains true (extreme true .X)) : E.optimal.Fits (verdict (sceneAt C v θ) a a) := by
  unfold Estimate.optimal
  cases e : E.top .C
  · exact ⟨nofun, nofun⟩
  rename_i top
  have best_all := h.top options e
  obtain ⟨⟨_, A⟩, _, B⟩ := h.filled filled
  have within {y s} (has : Has M v y s) : best true ((sceneAt C v θ).sets s) ≤ embed top :=
    let ⟨_, has, e⟩ := best_attained options has θ; e ▸ best_all ▸ le_best options has.any
  have score {y s} (has : Has M v y s) : eval ((sceneAt C v θ).withX s) [] a = if best true ((sceneAt C v θ).sets s) = embed top then 1 else 0 := by
    rw [eval_attains m (by rw [eval_extreme]; exact Std.le_trans (within has) (Std.le_of_eq best_all.symm)), eval_extreme, ← best_all]; rfl
  have holds (k : (E.reached .A).any (top ≤ ·)) : best true ((sceneAt C v θ).sets .A) = embed top := by
    obtain ⟨c, mc, le⟩ := List.any_eq_true.1 k
    obtain ⟨y, has, low⟩ := h.reached _ c mc
    exact Std.le_antisymm (within has) (Std.le_trans (embed_le.2 (of_decide_eq_true le)) (Std.le_trans low (le_best options has)))
  have lacks (k : ((E.caps .B).any (·.all (· < top)) || E.above.any (· ≤ top)) = true) : best true ((sceneAt C v θ).sets .B) ≠ embed top := by
    obtain ⟨z, has, e⟩ := best_attained options B θ
    simp only [Bool.or_eq_true, Option.any_eq_true, List.all_eq_true, List.any_eq_true, decide_eq_true_eq] at k
    rw [e]
    obtain ⟨all, capped, below⟩ | ⟨c, mc, le⟩ := k
    · obtain ⟨c, mc, high⟩ := h.caps _ all capped z has
      exact Std.ne_of_lt (Std.lt_of_le_of_lt high (embed_lt.2 (below c mc)))
    · exact Std.ne_of_lt (Std.lt_of_lt_of_le (h.above c mc z has) (embed_le.2 le))
  have one : (0 : K) < 1 := OrderedRing.zero_lt_one
  simp only [Finding.Fits, Option.elim, verdict, score A, score B, Ne, winner_A, winner_B, Bool.and_eq_true]
  refine ⟨fun k => by rwa [if_pos (holds k.1), if_neg (lacks k.2)], fun k => Std.not_lt.2 ?_⟩
  rcases Bool.or_eq_true_iff.1 k with k | k
  · rw [if_pos (holds k)]; split; exact Std.le_refl _; exact Std.le_of_lt one
  · rw [if_neg (lacks k)]; split; exact Std.le_of_lt one; exact Std.le_refl _

theorem Estimate.Valid.finding {values : Point Rat f} (h : E.Valid M values.embed (p.embed : Point K d)) (options : M.Options values.embed C) {a b}
    (laws : (a.usesExp || b.usesExp) → ExpLaws K) : (E.finding a b (joined p values)).Fits (verdict (sceneAt C values.embed p.embed) a b) := by
  unfold Estimate.finding
  split
  · rename_i k; exact k.1 ▸ h.optimal options k.2.2 k.2.1
  split
  case h_2 => exact ⟨nofun, nofun⟩
  rename_i A B top hA hB hC
  split
  case isFalse => exact ⟨nofun, nofun⟩
  rename_i k
  cases e : judge a b _ _
  · exact ⟨nofun, nofun⟩
  have found := judge_sound (K := K) laws e
  generalize hF : sceneOf (K := K) _ _ = F at found
  have sets (s) : best true ((sceneAt C values.embed p.embed).sets s) = best true (F.sets s) := by
    have all : best true (F.sets .C) = embed top := by
      have := embed_le (K := K).2 k.2.2.1; have := embed_le (K := K).2 k.2.2.2
      simp only [← hF, sceneOf, List.map, List.filter, Entry.isIn, belongs, best, facing, rational, greatest, List.foldl, if_true]
      clear h options laws e found hF k hA hB hC; grind
    cases s
    case A => rw [h.top options hA, ← hF]; rfl
    case B => rw [h.top options hB, ← hF]; rfl
    all_goals exact (h.top options hC).trans (by subst hF; exact all.symm)
  have same (side) {x} (only : onlyBest x) := eval_onlyBest (E := (sceneAt C values.embed p.embed).withX side) (F := F.withX side)
    (fun _ => sets _) (by rw [← hF]; exact extend_embed ..) only
  rw [verdict, same _ k.1, same _ k.2.1, ← verdict, found]
  exact Finding.of_fits _

end

/-! ## Stationary policies -/

/-- Values; or a gain, and a bias to go with it. -/
abbrev Solution (n : Nat) := Spot n × Spot n

/-- If the solution meets Bellman's inequalities on the opening's part, no policy there is worth more than this. -/
def capBy (M : Mdp d f) (γ : Rat) (r : Spot M.n) (b : Opening M.n) (R : List (Fin M.n)) (g H : Spot M.n) : Option Rat :=
  let holds (s) (p : Point Rat M.n) : Bool := match M.criterion with
    | .discounted _ => r.point s + γ * utility p g.point ≤ g.point s
    | .average => utility p g.point ≤ g.point s ∧ r.point s + utility p H.point ≤ g.point s + H.point s
    | .finalState _ => false
  if R.all fun s => (part M b.1 [b.2] s).all fun k => holds s (M.move s k) then some (g.point b.1) else none

theorem capBy_sound (proper : Proper M v) (rate : Rate M v γ) {r b g H c} (h : capBy M γ r b (region M (part M b.1 [b.2]) [b.1]) g H = some c)
    {a z} (follows : Follows (numbers M) a) (first : a b.1 = b.2) (steady : Steady M v b.1 a z) : inner z r.point.embed ≤ embed c := by
  simp only [capBy, Option.ite_none_right_eq_some, Option.some.injEq, List.all_eq_true] at h
  obtain ⟨holds, rfl⟩ := h
  have inPart := first ▸ follows.part b.1
  have c := inPart.confined b.1
  have holds (s m) := holds s m _ (inPart s)
  cases e : M.criterion <;> simp only [e, decide_eq_true_eq, reduceCtorEq] at holds
  · refine Std.le_trans ((steady.solves e).bounded (U := g.point.embed) (steady.nonneg proper) fun s ne => ?_) (Std.le_of_eq (inner_unit ..))
    rw [rate _ e, dot_embed, Point.embed, Point.embed, ← embed_mul, ← embed_add, embed_le]
    exact holds s (Decidable.of_not_not (mt (steady.support proper c s) ne))
  · rw [inner_comm]; exact steady.average_le proper.rows e c holds
  · exact (holds _ c.1).elim

/-- Adding enough of the gain to the bias makes up for moves that lose gain. -/
def Solution.bias (M : Mdp d f) (r : Spot M.n) (S : Solution M.n) : Spot M.n :=
  if M.criterion matches .average then
    let (g, h) := (S.1.point, S.2.point)
    let needed := (List.finRange M.n).flatMap fun s => (M.actions s).map fun p => (r.point s + utility p h - g s - h s) / (g s - utility p g)
    let times := needed.foldl max 0
    .of fun s => h s + times * g s
  else S.2

/-- The least cap that one of the solutions gives, with that solution. -/
def cap (M : Mdp d f) (γ : Rat) (pool : List (Solution M.n)) (r : Spot M.n) (b : Opening M.n) : Option (Rat × Solution M.n) :=
  let R := region M (part M b.1 [b.2]) [b.1]
  ((pool.filterMap fun S => (capBy M γ r b R S.1 (S.bias M r)).map (·, S)).mergeSort (·.1 ≤ ·.1)).head?

theorem cap_sound (proper : Proper M v) (rate : Rate M v γ) {pool r b c} (h : cap M γ pool r b = some c)
    {a z} (follows : Follows (numbers M) a) (first : a b.1 = b.2) (steady : Steady M v b.1 a z) : inner z r.point.embed ≤ embed c.1 := by
  obtain ⟨S, -, e⟩ := List.mem_filterMap.1 (List.mem_mergeSort.1 (List.mem_of_head? h))
  obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.1 e
  exact capBy_sound proper rate found follows first steady

/-- After the opening, the best action by this solution. -/
def greedy (M : Mdp d f) (b : Opening M.n) (S : Solution M.n) : Vector Nat M.n := .ofFn fun s =>
  if s = b.1 then b.2 else
    let worth := (numbers M s).map fun k => (k, [utility (M.move s k) S.1.point, utility (M.move s k) S.2.point])
    (worth.foldl (fun best next => if best.2 < next.2 then next else best) (0, [])).1

def rewards (M : Mdp d f) (p : Point Rat d) : Spot M.n := .of fun s => utility (M.features s) p

theorem rewards_eq : (fun s => dot (M.features s) (p.embed : Point K d)) = (rewards M p).point.embed := by
  funext s; simp [rewards, dot_embed, Point.embed]

/-- With c more in each state outside these. -/
def tilted (r : Spot n) (states : List (Fin n)) (c : Rat) : Spot n := .of fun s => if s ∈ states then r.point s else r.point s + c

def Quotients.number (q : Quotients n) : Spot n := .of fun i => q.above[i].at 0 / q.below.at 0

theorem Quotients.eval_number (q : Quotients n) : q.eval (embed 0 : K) = q.number.point.embed := by
  funext i; simp only [Quotients.eval, Poly.eval_at, number, Spot.point_of, Point.embed, embed_div]

def estimate (M : Mdp d f) (γ : Rat) (N : Known M) (pool : List (Solution M.n)) (tilt : Rat) (p : Point Rat d) : Estimate :=
  let r := rewards M p
  let scaled (b : Opening M.n) (c : Rat) := if (power M).isNone then c else (1 - γ) / γ * (c - r.point b.1)
  let capped (r) (all : List (Opening M.n)) := all.mapM fun b => (cap M γ pool r b).map (b, ·)
  let found := Memo.of fun s => capped ((destinationOf M s).elim r (tilted r · (-1))) (sources M s)
  let tried := once (([SetName.A, .B, .C].flatMap (found.get · |>.getD [])).map fun (b, _, S) => (b.1, (greedy M b S).toList))
  let N := N.add (.fixed γ) (tried.map fun (s, actions) => (s, .ofFn (actions.getD · 0)))
  let reached := Memo.of fun s => (N.some (.fixed γ) s).map fun q => utility q.number.point p
  { reached := reached.get
    caps := fun s => (found.get s).map (·.map fun e => scaled e.1 e.2.1)
    above := match M.A, M.B, M.criterion with
      | .destination states, none, .average =>
        if 0 < tilt ∧ endless M then ((capped (tilted r states tilt) (openings M)).bind fun all =>
          (all.map (·.2.1)).find? fun top => all.all (·.2.1 ≤ top)).toList else []
      | _, _, _ => []
    filled := !(reached.get .A).isEmpty && !(reached.get .B).isEmpty }

theorem estimate_valid (proper : Proper M v) (rate : Rate M v γ) (plain : plainly M) {N : Known M} (known : N.Valid v (embed 0)) (pool tilt p) :
    (estimate M γ N pool tilt p).Valid M v p.embed := by
  have fits := fixed_fits proper rate
  have some {tried s q} := (known.add fits tried).some (s := s) (q := q) fits plain
  have capped {r} {all : List (Opening M.n)} {found} (h : all.mapM (fun b => (cap M γ pool r b).map (b, ·)) = .some found) {b} (m : b ∈ all) {a z}
      (follows : Follows (numbers M) a) (first : a b.1 = b.2) (steady : Steady M v b.1 a z) : ∃ e ∈ found, e.1 = b ∧ inner z r.point.embed ≤ embed e.2.1 := by
    obtain ⟨_, me, e⟩ := (mapM_some h).2 b m
    obtain ⟨c, found, rfl⟩ := Option.map_eq_some_iff.1 e
    exact ⟨_, me, rfl, cap_sound proper rate found follows first steady⟩
  simp only [estimate, Memo.get_of]
  generalize List.map _ (once (α := Fin M.n × List Nat) _) = tried
  refine ⟨fun s c m => ?_, fun s all h y has => ?_, fun c m y has => ?_, fun h => ?_⟩
  · obtain ⟨q, mq, rfl⟩ := List.mem_map.1 m
    exact ⟨_, some mq, Std.le_of_eq (by rw [q.eval_number, ← dot_embed]; rfl)⟩
  · obtain ⟨found, listed, same⟩ := Option.map_eq_some_iff.1 h
    clear h; subst same
    cases e : destinationOf M s <;> rw [e] at listed
    · obtain ⟨b, mb, -, a, z, follows, first, steady, rfl⟩ := has.opens proper plain
      obtain ⟨e, me, rfl, le⟩ := capped listed mb follows first steady
      refine ⟨_, List.mem_map_of_mem me, ?_⟩
      rw [inner_option, rewards_eq]
      cases scaled : power M
      · exact le
      simp only [Option.elim, Option.isNone_some, Bool.false_eq_true, if_false, embed_mul, embed_div, embed_sub, embed_one, ← rate _ (power_some scaled)]
      refine OrderedRing.mul_le_mul_of_nonneg_left ?_ (proper.scale scaled)
      rw [congrFun rewards_eq e.1.1, AddCommGroup.sub_eq_add_neg, AddCommGroup.sub_eq_add_neg]
      exact OrderedAdd.add_le_add le (Std.le_refl _)
    rename_i states
    obtain ⟨start, ms, a, z, follows, steady, inside, worth⟩ := has.lies proper plain e
    have unscaled : power M = none ∧ sources M s = openings M := by
      unfold destinationOf at e
      split at e <;> cases e
      have picked := ‹pick _ _ _ _ s = _›
      refine ⟨‹_›, ?_⟩
      cases s <;> simp only [pick, reduceCtorEq, Option.some.injEq] at picked <;> simp [sources, picked, may]
    obtain ⟨e, me, -, le⟩ := capped listed (b := (start, a start)) (unscaled.2 ▸ mem_openings.2 ⟨ms, follows _⟩) follows rfl steady
    refine ⟨_, List.mem_map_of_mem me, ?_⟩
    simp only [worth, rewards_eq, unscaled.1, Option.isNone_none, if_true]
    exact Std.le_trans (inner_rises (steady.nonneg proper) fun t ne => by simp [Point.embed, tilted, inside t ne]) le
  · dsimp only at m
    split at m
    case h_2 => cases m
    rename_i states hA hB average
    simp only [List.mem_ite_nil_right, Option.mem_toList, Option.bind_eq_some_iff] at m
    obtain ⟨⟨positive, goes⟩, all, listed, top⟩ := m
    simp only [Has, hB, Option.isSome, Bool.false_eq_true, if_false] at has
    obtain ⟨b, -, mb, a, z, follows, first, steady, rfl⟩ := Has.opens (s := .C) proper plain has.1
    have ms := (mem_openings.1 mb).1
    obtain ⟨e, me, -, le⟩ := capped listed mb follows first steady
    refine Std.lt_of_lt_of_le ?_ (Std.le_trans le (embed_le.2 (of_decide_eq_true (List.all_eq_true.1 (List.find?_some top :) e me))))
    obtain ⟨t, ne, out⟩ : ∃ t, z t ≠ 0 ∧ t ∉ states := Classical.byContradiction fun none => has.2 ⟨_, ms, _, z, steady, rfl, fun _ e => by
      cases e; rw [hA]
      exact ⟨Classical.not_forall.1 fun zero => Std.ne_of_lt (OrderedRing.zero_lt_one (R := K))
        ((tot_zero zero).symm.trans ((steady.mass proper.rows average ms follows).2 goes)), fun t ne => Decidable.of_not_not fun out => none ⟨t, ne, out⟩⟩⟩
    have gain := le_tot (g := fun s => z s * embed (if s ∈ states then 0 else tilt))
      (fun s => OrderedRing.mul_nonneg (steady.nonneg proper s) (embed_nonneg (by split; exact Rat.le_refl; exact Rat.le_of_lt positive))) t
    rw [if_neg out, ← inner_tot] at gain
    have more := OrderedRing.mul_pos (Std.lt_of_le_of_ne (steady.nonneg proper t) ne.symm) (embed_pos positive)
    rw [inner_option, power_destination hA, Option.elim, rewards_eq, inner_linear z (y := (tilted ..).point.embed) (z := (rewards M p).point.embed)
      (w := fun s => embed (if s ∈ states then 0 else tilt)) 1 1 fun s => by
        by_cases h : s ∈ states <;> simp [tilted, Point.embed, h, embed_add, Semiring.one_mul, Semiring.add_zero]]
    clear some capped listed top has le; grind
  · simp only [Bool.and_eq_true, Bool.not_eq_true', List.isEmpty_eq_false_iff, Ne, List.map_eq_nil_iff] at h
    exact ⟨(List.exists_mem_of_ne_nil _ h.1).elim fun _ m => ⟨_, some m⟩, (List.exists_mem_of_ne_nil _ h.2).elim fun _ m => ⟨_, some m⟩⟩

/-- Whether the action is optimal, if the solutions settle it. -/
def isBest (M : Mdp d f) (γ : Rat) (pool : List (Solution M.n)) (p : Point Rat d) (entry : Opening M.n) : Option Bool :=
  let r := rewards M p
  ((numbers M entry.1).mapM fun k => (cap M γ pool r (entry.1, k)).map (k, ·)).bind fun caps =>
    let reached := caps.filterMap fun (k, _, S) =>
      let plan := planOf M entry.1 (greedy M (entry.1, k) S)
      if ∀ s, Legal M s (plan.decision s) then (visits M γ entry.1 plan).map fun z => (plan.decision entry.1, utility z.point r.point) else none
    if reached.any fun e => e.1 = entry.2 && caps.all (·.2.1 ≤ e.2) then some true
    else if !(M.actions entry.1).isEmpty && reached.any fun e => caps.all fun c => c.1 != entry.2 || c.2.1 < e.2 then some false else none

theorem isBest_sound (proper : Proper M v) (rate : Rate M v γ) (steady : stationary M) {pool entry yes} (h : isBest M γ pool p entry = some yes) :
    Best M v p.embed entry ↔ yes := by
  obtain ⟨caps, listed, h⟩ := Option.bind_eq_some_iff.1 h
  dsimp only at h
  generalize e : caps.filterMap _ = reached at h
  have attained (c) (m : c ∈ reached) : ∃ π z, M.Visits v entry.1 π z ∧ π 0 entry.1 = c.1 ∧ inner z (rewards M p).point.embed = embed c.2 := by
    obtain ⟨_, -, h⟩ := List.mem_filterMap.1 (e ▸ m)
    obtain ⟨legal, h⟩ := Option.ite_none_right_eq_some.1 h
    obtain ⟨z, solved, rfl⟩ := Option.map_eq_some_iff.1 h
    exact ⟨_, _, visits_sound proper.rows rate legal solved, rfl, dot_embed ..⟩
  have capped {π z} (visits : M.Visits v entry.1 π z) : ∃ c ∈ caps, Takes M entry.1 c.1 (π 0 entry.1) ∧ inner z (rewards M p).point.embed ≤ embed c.2.1 := by
    obtain ⟨a, follows, visits, takes⟩ := follows_of_visits proper steady visits
    obtain ⟨_, m, e⟩ := (mapM_some listed).2 _ (follows entry.1)
    obtain ⟨c, found, rfl⟩ := Option.map_eq_some_iff.1 e
    exact ⟨_, m, takes, cap_sound proper rate found follows rfl visits⟩
  simp only [Best, inner_flow, rewards_eq]
  split at h
  · cases h
    obtain ⟨c, m, k⟩ := List.any_eq_true.1 ‹_›
    simp only [Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at k
    obtain ⟨π, z, visits, first, worth⟩ := attained c m
    exact iff_of_true ⟨π, z, visits, first.trans k.1, fun _ _ other => let ⟨c, m, _, le⟩ := capped other; worth ▸ Std.le_trans le (embed_le.2 (k.2 c m))⟩ rfl
  obtain ⟨k, h⟩ := Option.ite_none_right_eq_some.1 h
  cases h
  simp only [Bool.and_eq_true, List.any_eq_true, List.all_eq_true, Bool.or_eq_true, decide_eq_true_eq, bne_iff_ne] at k
  obtain ⟨acts, c, m, below⟩ := k
  obtain ⟨ρ, w, other, -, worth⟩ := attained c m
  refine iff_of_false (fun ⟨π, z, visits, first, best⟩ => ?_) nofun
  obtain ⟨own, mo, takes, le⟩ := capped visits
  exact Rat.not_le.2 ((below own mo).resolve_left (not_not_intro ((takes.resolve_left (by simpa using acts)).symm.trans first)))
    (embed_le.1 (Std.le_trans (worth ▸ best ρ w other) le))

/-! ## Final states -/

/-- The best that can be had from each state with so many steps left. -/
def backward (M : Mdp d f) (r : Spot M.n) : Nat → Spot M.n
  | 0 => r
  | t + 1 => let V := backward M r t; .of fun s => let worth := (numbers M s).map fun k => utility (M.move s k) V.point
    (worth.find? fun top => worth.all (· ≤ top)).getD 0

theorem backward_spec (r : Spot M.n) (t s) : ∃ k ∈ numbers M s, (backward M r (t + 1)).point s = utility (M.move s k) (backward M r t).point ∧
    ∀ j ∈ numbers M s, utility (M.move s j) (backward M r t).point ≤ (backward M r (t + 1)).point s := by
  simp only [backward, Spot.point_of]
  cases e : List.find? (α := Rat) _ _
  · let _ : OrderedField Rat := {}
    obtain ⟨k, m, top⟩ := greatest_attained (xs := numbers M s) (by simp [numbers]) fun k => utility (M.move s k) (backward M r t).point
    exact (List.find?_eq_none.1 e _ (List.mem_map_of_mem m) (List.all_eq_true.2 (List.forall_mem_map.2 fun j mj =>
      decide_eq_true (top ▸ le_greatest mj fun k => utility (M.move s k) (backward M r t).point)))).elim
  obtain ⟨k, mk, same⟩ := List.mem_map.1 (List.mem_of_find?_eq_some e)
  exact ⟨k, mk, same.symm, fun j mj => of_decide_eq_true (List.all_eq_true.1 (List.find?_some e :) _ (List.mem_map_of_mem mj))⟩

theorem final_le (rows : stochastic M) (r : Spot M.n) {start} {π : Policy M.n} (legal : ∀ t s, Legal M s (π t s)) (left t) :
    (total fun s => r.point s * M.state start π (t + left) s) ≤ total fun s => (backward M r left).point s * M.state start π t s := by
  induction left generalizing t with
  | zero => exact Rat.le_refl
  | succ left ih =>
    rw [show t + (left + 1) = t + 1 + left by omega]
    refine Rat.le_trans (ih (t + 1)) ?_
    rw [total_step]
    refine total_le fun s => Rat.mul_le_mul_of_nonneg_right ?_ (state_nonneg rows ..)
    obtain ⟨k, mk, takes⟩ := (legal t s).takes
    exact takes.move ▸ (backward_spec r left s).choose_spec.2.2 k mk

theorem final_attained (r : Spot M.n) {b : Opening M.n} (open_ : b.2 ∈ numbers M b.1) (steps) : ∃ π : Policy M.n, (∀ t s, Legal M s (π t s)) ∧
    π 0 b.1 = b.2 ∧ (total fun s => r.point s * M.state b.1 π (steps + 1) s) = utility (M.move b.1 b.2) (backward M r steps).point := by
  let π : Policy M.n := fun t s => if t = 0 ∧ s = b.1 then b.2 else (backward_spec r (steps - t) s).choose
  refine ⟨π, fun t s => legal_of_mem ?_, if_pos ⟨rfl, rfl⟩, ?_⟩
  · dsimp only [π]; split
    · rename_i h; exact h.2 ▸ open_
    · exact (backward_spec r _ s).choose_spec.1
  suffices ∀ t ≤ steps, (total fun s => (backward M r (steps - t)).point s * M.state b.1 π (t + 1) s) = utility (M.move b.1 b.2) (backward M r steps).point by
    simpa [backward] using this steps (Nat.le_refl _)
  intro t le
  induction t with
  | zero => rw [total_step]; simp only [Rat.mul_comm (utility ..), Mdp.state, total_unit]; simp [π]
  | succ t ih =>
    rw [← ih (by omega), total_step, show steps - t = steps - (t + 1) + 1 by omega]
    refine total_congr fun s => ?_
    rw [show π (t + 1) s = (backward_spec r (steps - (t + 1)) s).choose from if_neg (by omega), ← (backward_spec r _ s).choose_spec.2.1]

/-- The best utility after each opening. -/
def finalBest (M : Mdp d f) (steps : Nat) (p : Point Rat d) (s : SetName) : List Rat :=
  let V := backward M (rewards M p) steps
  (sources M s).map fun b => utility (M.move b.1 b.2) V.point

/-- An option is in "rest" if it is worth more than all of A's. -/
def finalReached (M : Mdp d f) (steps : Nat) (p : Point Rat d) (s : SetName) : List Rat :=
  if s = .B ∧ M.B.isNone then let A := finalBest M steps p .A; (finalBest M steps p .C).filter fun c => A.all (· < c) else finalBest M steps p s

def byActions (M : Mdp d f) : Bool :=
  (M.A :: M.B.toList).all (· matches .firstAction _) && M.starts.all fun s => !(M.actions s).isEmpty

def finalFilled (M : Mdp d f) (steps : Nat) : Bool := [SetName.A, .B].all fun s =>
  (List.finRange d).any fun i => !(finalReached M steps (unit i) s).isEmpty || !(finalReached M steps (-unit i ·) s).isEmpty

def finalEstimate (M : Mdp d f) (steps : Nat) (filled : Bool) (p : Point Rat d) : Estimate :=
  let (reached, caps) := (Memo.of (finalReached M steps p), Memo.of (finalBest M steps p))
  ⟨reached.get, fun s => some (caps.get s), [], filled⟩

theorem finalEstimate_valid (rows : stochastic M) {steps} (e : M.criterion = .finalState (steps + 1)) (actions : byActions M) (p) :
    (finalEstimate M steps (finalFilled M steps) p).Valid M v p.embed := by
  simp only [byActions, Bool.and_eq_true, List.all_cons, List.all_eq_true, Option.mem_toList] at actions
  obtain ⟨⟨hA, hB⟩, acts⟩ := actions
  have picks {s : Selection M.n} (h : (s matches .firstAction _) = true) (start) (π : Policy M.n) (z : Point K M.n) :
      (s.Picks start π z ↔ may (start, π 0 start) s) ∧ ∀ b, must b s = may b s := by
    cases s <;> first | cases h; done | simp [Selection.Picks, may, must]
  have worth (start) (π : Policy M.n) (p : Point Rat d) : inner (M.option v start (M.state start π (steps + 1)).embed) p.embed =
      embed (total fun s => (rewards M p).point s * M.state start π (steps + 1) s) := by
    rw [inner_option, show power M = none by unfold power; split <;> simp_all, Option.elim, rewards_eq, inner_comm, ← utility_total, ← dot_embed]; rfl
  have caps (p s y) (has : Has M v y s) : ∃ c ∈ finalBest M steps p s, inner y p.embed ≤ embed c := by
    obtain ⟨start, ms, π, z, visits, rfl, source⟩ : ∃ start ∈ M.starts, ∃ π z, M.Visits v start π z ∧ y = M.option v start z ∧
        ((start, π 0 start) ∈ openings M → (start, π 0 start) ∈ sources M s) := by
      cases s <;> simp only [Has, sources, List.mem_filter] at has ⊢
      case A => obtain ⟨s, m, π, z, visits, e, k⟩ := has; exact ⟨s, m, π, z, visits, e, (⟨·, (picks hA ..).1.1 (k _ rfl)⟩)⟩
      case B =>
        cases eB : M.B <;> simp only [eB, Option.isSome, if_true, Bool.false_eq_true, if_false] at has
        · obtain ⟨⟨s, m, π, z, visits, e, -⟩, out⟩ := has
          refine ⟨s, m, π, z, visits, e, (⟨·, ?_⟩)⟩
          rw [Option.elim, (picks hA s π z).2, Bool.not_eq_true', ← Bool.not_eq_true]
          exact fun k => out ⟨s, m, π, z, visits, e, fun _ same => by cases same; exact (picks hA ..).1.2 k⟩
        · obtain ⟨s, m, π, z, visits, e, k⟩ := has; exact ⟨s, m, π, z, visits, e, (⟨·, (picks (hB _ eB) ..).1.1 (k _ rfl)⟩)⟩
      all_goals obtain ⟨s, m, π, z, visits, e, -⟩ := has; exact ⟨s, m, π, z, visits, e, id⟩
    have same := visits.2
    simp only [e] at same
    have := (visits.1 0 start).resolve_left (by simpa using acts start ms)
    refine ⟨_, List.mem_map_of_mem (source (mem_openings.2 ⟨ms, List.mem_range.2 (by dsimp only; omega)⟩)), ?_⟩
    rw [same, worth, embed_le, Nat.add_comm]
    refine Rat.le_trans (final_le rows _ visits.1 steps 1) (Std.le_of_eq ?_)
    rw [total_step]; simp only [Rat.mul_comm (utility ..), Mdp.state, total_unit]
  have attained (p) {b} (m : b ∈ openings M) {s : Option _} (k : ∀ t ∈ s, (t matches .firstAction _) = true ∧ may b t) :
      ∃ y, M.Gives v s y ∧ embed (utility (M.move b.1 b.2) (backward M (rewards M p) steps).point) = inner y p.embed := by
    obtain ⟨π, legal, first, value⟩ := final_attained (rewards M p) (mem_openings.1 m).2 steps
    exact ⟨_, ⟨b.1, (mem_openings.1 m).1, π, (M.state b.1 π (steps + 1)).embed, ⟨legal, by simp only [e]⟩, rfl,
      fun t same => (picks (k t same).1 ..).1.2 (first ▸ (k t same).2)⟩, by rw [worth, value]⟩
  have reached (p s c) (m : c ∈ finalReached M steps p s) : ∃ y, Has M v y s ∧ embed c = inner y p.embed := by
    unfold finalReached at m
    split at m
    · rename_i k
      obtain ⟨m, above⟩ := List.mem_filter.1 m
      obtain ⟨b, mb, rfl⟩ := List.mem_map.1 m
      obtain ⟨y, gives, same⟩ := attained p mb (s := none) nofun
      refine ⟨y, ?_, same⟩
      simp only [k.1, Has, Option.isNone_iff_eq_none.1 k.2]
      exact ⟨gives, fun inA => let ⟨c, mc, le⟩ := caps p .A y inA
        Rat.not_le.2 (of_decide_eq_true (List.all_eq_true.1 above c mc)) (embed_le.1 (same ▸ le))⟩
    rename_i k
    obtain ⟨b, mb, rfl⟩ := List.mem_map.1 m
    cases s <;> simp only [Has, sources, List.mem_filter] at mb ⊢
    case A => exact attained p mb.1 fun _ same => by cases same; exact ⟨hA, mb.2⟩
    case B =>
      cases eB : M.B
      · simp [eB] at k
      · rw [eB] at mb; exact attained p mb.1 fun _ same => by cases same; exact ⟨hB _ eB, mb.2⟩
    all_goals exact attained p mb nofun
  simp only [finalEstimate, Memo.get_of]
  refine ⟨fun s c m => (reached p s c m).imp fun _ k => ⟨k.1, Std.le_of_eq k.2⟩, fun s all h => Option.some.inj h ▸ caps p s, nofun, fun h => ?_⟩
  have some (s) (m : s ∈ [SetName.A, .B]) : ∃ y, Has M v y s := by
    obtain ⟨i, -, k⟩ := List.any_eq_true.1 (List.all_eq_true.1 h s m)
    simp only [Bool.or_eq_true, Bool.not_eq_true', List.isEmpty_eq_false_iff] at k
    rcases k with k | k <;> exact (List.exists_mem_of_ne_nil _ k).elim fun c m => (reached _ s c m).imp fun _ => And.left
  exact ⟨some _ (by simp), some _ (by simp)⟩

end ExactRetarget.Checker.Markov

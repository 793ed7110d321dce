import Checker.Entries
import Checker.Mdp.Discount
import Checker.Mdp.Values

/-! # What is known of an MDP's sets of options, with no list of them: some members, and where the others come from -/

namespace ExactRetarget.Checker.Markov

open Spec Signs Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {x : K} {D : Discount} {y : Point K d}

/-- A start and a first action. -/
abbrev Opening (n : Nat) := Fin n × Nat

def openings (M : Mdp d f) : List (Opening M.n) := M.starts.flatMap fun s => (numbers M s).map (s, ·)

theorem mem_openings {b : Opening M.n} : b ∈ openings M ↔ b.1 ∈ M.starts ∧ b.2 ∈ numbers M b.1 := by
  obtain ⟨s, k⟩ := b; simp [openings]

/-- The option of some policy with this opening. -/
def Opens (M : Mdp d f) (v : Point K f) (b : Opening M.n) (y : Point K d) : Prop :=
  ∃ a z, Follows (numbers M) a ∧ a b.1 = b.2 ∧ Steady M v b.1 a z ∧ y = M.option v b.1 z

def Has (M : Mdp d f) (v : Point K f) (y : Point K d) : SetName → Prop
  | .A => M.Gives v M.A y
  | .B => if M.B.isSome then M.Gives v M.B y else M.Gives v none y ∧ ¬M.Gives v M.A y
  | _ => M.Gives v none y

theorem gives_any {s} (h : M.Gives v s y) : M.Gives v none y := let ⟨s, m, π, z, visits, e, _⟩ := h; ⟨s, m, π, z, visits, e, nofun⟩

theorem Has.any {s} (h : Has M v y s) : Has M v y .C := by
  cases s <;> simp only [Has] at h ⊢
  case B => split at h; exact gives_any h; exact h.1
  all_goals exact gives_any h

theorem has_iff {C} (h : M.Options v C) (s) : Has M v y s ↔ ∃ o ∈ C, belongs o.inA o.inB s ∧ o.vector = y := by
  have each (o) (m : o ∈ C) : belongs o.inA o.inB s ↔ Has M v o.vector s := by
    have any := (h.2.1 _).1 (List.mem_map_of_mem m)
    cases s <;> simp [belongs, Has, any, (h.2.2 o m).1, (h.2.2 o m).2]
  exact ⟨fun k => let ⟨o, m, e⟩ := List.mem_map.1 ((h.2.1 y).2 k.any); ⟨o, m, (each o m).2 (e ▸ k), e⟩,
    fun ⟨o, m, k, e⟩ => e ▸ (each o m).1 k⟩

def plainly (M : Mdp d f) : Bool := stationary M && chooses M M.A && M.B.all (chooses M)

def may (b : Opening n) : Selection n → Bool
  | .firstAction actions => b.2 ∈ actions
  | .start states => b.1 ∈ states
  | .destination _ => true

def must (b : Opening n) (s : Selection n) : Bool := may b s && !(s matches .destination _)

theorem opens_of_gives (proper : Proper M v) (steady : stationary M) {s : Option _} (acts : s.all (chooses M)) (h : M.Gives v s y) :
    ∃ b ∈ openings M, s.all (may b) ∧ Opens M v b y := by
  obtain ⟨start, m, π, z, visits, e, picks⟩ := h
  obtain ⟨a, follows, steady, takes⟩ := follows_of_visits proper steady visits
  refine ⟨(start, a start), mem_openings.2 ⟨m, follows _⟩, ?_, a, z, follows, rfl, steady, e⟩
  obtain _ | s := s
  · rfl
  have := picks s rfl
  cases s
  · exact decide_eq_true (takes.resolve_left (by simpa using List.all_eq_true.1 acts _ m) ▸ this)
  · rfl
  · exact decide_eq_true this

theorem Opens.gives {b} (h : Opens M v b y) (m : b.1 ∈ M.starts) {s : Option _} (sure : s.all (must b)) : M.Gives v s y := by
  obtain ⟨a, z, -, first, steady, e⟩ := h
  refine ⟨_, m, _, z, steady, e, fun t same => ?_⟩
  cases same
  cases t <;> simp [must, may] at sure <;> simpa [Selection.Picks, first] using sure

/-- Each option of the set comes from one of these. -/
def sources (M : Mdp d f) : SetName → List (Opening M.n)
  | .A => (openings M).filter (may · M.A)
  | .B => (openings M).filter fun b => M.B.elim (!must b M.A) (may b)
  | _ => openings M

theorem Has.opens (proper : Proper M v) (plain : plainly M) {s} (h : Has M v y s) : ∃ b ∈ sources M s, b ∈ openings M ∧ Opens M v b y := by
  simp only [plainly, Bool.and_eq_true] at plain
  have found {s} := opens_of_gives (y := y) (s := s) proper plain.1.1
  cases s <;> simp only [Has, sources, List.mem_filter] at h ⊢
  case A => obtain ⟨b, m, k, o⟩ := found (s := some M.A) plain.1.2 h; exact ⟨b, ⟨m, k⟩, m, o⟩
  case B =>
    cases e : M.B <;> simp only [e, Option.isSome, if_true, Bool.false_eq_true, if_false] at h plain
    · obtain ⟨b, m, -, o⟩ := found rfl h.1
      exact ⟨b, ⟨m, by simpa using mt (o.gives (s := some M.A) (mem_openings.1 m).1) h.2⟩, m, o⟩
    · obtain ⟨b, m, k, o⟩ := found plain.2 h; exact ⟨b, ⟨m, k⟩, m, o⟩
  all_goals obtain ⟨b, m, -, o⟩ := found rfl h; exact ⟨b, m, m, o⟩

/-! ## Options that differ from all of A's -/

/-- The outcomes that some state of the opening's part pays. -/
def pays (M : Mdp d f) (b : Opening M.n) : List (Fin d) :=
  let R := region M (part M b.1 [b.2]) [b.1]
  (List.finRange d).filter fun i => R.any (M.features · i != 0)

theorem Opens.unpaid (proper : Proper M v) {b i} (h : Opens M v b y) (out : i ∉ pays M b) : y i = 0 := by
  obtain ⟨a, z, follows, first, steady, rfl⟩ := h
  have c := (first ▸ follows.part b.1).confined b.1
  rw [option_eq]
  refine tot_zero fun s => ?_
  by_cases inside : s ∈ region M (part M b.1 [b.2]) [b.1]
  · have : ∀ s ∈ region M (part M b.1 [b.2]) [b.1], M.features s i = 0 := by simpa [pays] using out
    simp only [this s inside, embed_zero, Semiring.zero_mul]
  · have zero := steady.support proper c s inside
    have first : unit b.1 s = 0 := c.state 0 s inside
    cases power M <;> simp only [Option.elim, zero, first, embed_zero, AddCommGroup.sub_self, Semiring.mul_zero]

/-- The first move may lead to a state that pays this outcome, and no state takes it away. -/
def hits (D : Discount) (M : Mdp d f) (b : Opening M.n) (i : Fin d) : Bool :=
  ((List.finRange M.n).any (fun s => 0 < M.move b.1 b.2 s && 0 < M.features s i) && (List.finRange M.n).all (0 ≤ M.features · i)) &&
    (M.criterion matches .discounted _) && (power M).isNone && (D.signs D.poly).isPositive

theorem Opens.hit (fits : D.Fits M v x) {b i} (h : Opens M v b y) (k : hits D M b i) : 0 < y i := by
  simp only [hits, Bool.and_eq_true, List.any_eq_true, List.all_eq_true, decide_eq_true_eq, Option.isNone_iff_eq_none] at k
  obtain ⟨⟨⟨⟨⟨s, -, moves, paid⟩, features⟩, discounted⟩, plain⟩, positive⟩ := k
  obtain ⟨a, z, -, first, steady, rfl⟩ := h
  cases e : M.criterion <;> simp only [e, reduceCtorEq] at discounted
  have c := fits.proper.contracts e a
  have nonneg := steady.nonneg fits.proper
  have positive := fits.rate _ e ▸ (fits.signs _).pos positive
  have flows (next u) := le_tot (g := fun u => embed (matrix M a u next) * z u) (fun u => OrderedRing.mul_nonneg (embed_nonneg ((c.rows u).1 _)) (nonneg u)) u
  have start : 0 < z b.1 := by
    have := OrderedRing.mul_nonneg c.low (dot_zeros (K := K) _ ▸ dot_rises (fun u => (c.rows u).1 b.1) fun u _ => nonneg u)
    rw [steady.solves e b.1, Point.embed, unit, if_pos rfl, embed_one]
    clear flows nonneg features; grind
  have there : 0 < z s := by
    have := OrderedRing.mul_pos positive (Std.lt_of_lt_of_le (OrderedRing.mul_pos (embed_pos (q := matrix M a b.1 s) (by rwa [matrix, first])) start) (flows s b.1))
    have zero := unit_nonneg (K := K) b.1 s
    rw [steady.solves e s, dot_tot]
    clear flows nonneg features; grind
  rw [option_eq, plain]
  exact Std.lt_of_lt_of_le (OrderedRing.mul_pos (embed_pos paid) there)
    (le_tot (g := fun s => embed (M.features s i) * z s) (fun u => OrderedRing.mul_nonneg (embed_nonneg (features u (List.mem_finRange u))) (nonneg u)) s)

/-- Every option with this opening is in the set. -/
def sure (D : Discount) (M : Mdp d f) (b : Opening M.n) : SetName → Bool
  | .A => must b M.A
  | .B => match M.B with
    | some s => must b s
    | none => let own := pays M b; (sources M .A).all fun a =>
      let other := pays M a
      (List.finRange d).any fun i => i ∉ other && hits D M b i || i ∉ own && hits D M a i
  | _ => true

theorem Opens.has (fits : D.Fits M v x) (plain : plainly M) {b s} (h : Opens M v b y) (m : b.1 ∈ M.starts) (k : sure D M b s) : Has M v y s := by
  cases s <;> simp only [Has, sure] at k ⊢
  case A => exact h.gives (s := some M.A) m k
  case B =>
    cases e : M.B <;> simp only [e, Option.isSome, if_true, Bool.false_eq_true, if_false] at k ⊢
    case some s => exact h.gives (s := some s) m k
    refine ⟨h.gives m rfl, fun inA => ?_⟩
    obtain ⟨a, ma, -, other⟩ := Has.opens (s := .A) fits.proper plain inA
    obtain ⟨i, -, k⟩ := List.any_eq_true.1 (List.all_eq_true.1 k a ma)
    simp only [Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at k
    exact k.elim (fun k => Std.ne_of_lt (h.hit fits k.2) (other.unpaid fits.proper k.1).symm)
      fun k => Std.ne_of_lt (other.hit fits k.2) (h.unpaid fits.proper k.1).symm
  all_goals exact h.gives m rfl

def paidByA (M : Mdp d f) : List (Fin d) :=
  match M.A with
  | .destination states => (List.finRange d).filter fun i => states.any (M.features · i != 0)
  | _ => (sources M .A).flatMap (pays M)

theorem power_destination {states} (h : M.A = .destination states) : power M = none := by simp [power, h]

theorem unpaid_by_A (proper : Proper M v) (plain : plainly M) {i} (h : Has M v y .A) (out : i ∉ paidByA M) : y i = 0 := by
  unfold paidByA at out
  split at out
  case h_2 =>
    obtain ⟨b, m, -, o⟩ := h.opens proper plain
    exact o.unpaid proper fun k => out (List.mem_flatMap.2 ⟨b, m, k⟩)
  rename_i states e
  obtain ⟨start, -, π, z, -, rfl, picks⟩ := h
  rw [option_eq, power_destination e]
  refine tot_zero fun s => ?_
  by_cases zero : z s = 0
  · exact (congrArg _ zero).trans (Semiring.mul_zero _)
  · have : ∀ s ∈ states, M.features s i = 0 := by simpa using out
    simp only [this s ((picks (.destination states) (by simp [e])).2 s zero), embed_zero, Semiring.zero_mul]

/-! ## Witnesses -/

structure Witness (n d : Nat) where
  opening : Opening n
  visits : Quotients n
  option : Quotients d

def Witness.Valid (M : Mdp d f) (v : Point K f) (x : K) (w : Witness M.n d) : Prop := w.opening.1 ∈ M.starts ∧
  ∃ a, Follows (numbers M) a ∧ a w.opening.1 = w.opening.2 ∧ Steady M v w.opening.1 a (w.visits.eval x) ∧
    w.option.eval x = M.option v w.opening.1 (w.visits.eval x)

def witness (D : Discount) (M : Mdp d f) (start : Fin M.n) (p : Plan M.n) : Option (Witness M.n d) :=
  if start ∈ M.starts ∧ ∀ s, p.decision s ∈ numbers M s then
    ((D.visits M start p).filter D.defined).map fun q => ⟨(start, p.decision start), q, D.option M start q⟩
  else none

theorem witness_valid (fits : D.Fits M v x) {start p w} (h : witness D M start p = some w) :
    w.Valid M v x ∧ w.opening.1 = start ∧ Steady M v start p.decision (w.visits.eval x) := by
  simp only [witness, Option.ite_none_right_eq_some, Option.map_eq_some_iff, Option.filter_eq_some_iff] at h
  obtain ⟨⟨m, follows⟩, q, ⟨solved, defined⟩, rfl⟩ := h
  have steady := D.visits_sound fits (fun s => legal_of_mem (follows s)) solved
  exact ⟨⟨m, _, follows, rfl, steady, D.option_eval fits _ defined⟩, rfl, steady⟩

def planOf (M : Mdp d f) (start : Fin M.n) (action : Vector Nat M.n) : Plan M.n := ⟨action, region M (fun s => [action[s]]) [start]⟩

def Discount.nonzero (D : Discount) (q : Quotients n) (i : Fin n) : Bool := !(D.signs q.above[i]).zero && D.defined q

theorem Discount.nonzero_sound (fits : D.Fits M v x) {q : Quotients n} {i} (h : D.nonzero q i) : q.eval x i ≠ 0 := by
  simp only [nonzero, Bool.and_eq_true, Bool.not_eq_true'] at h
  have positive := (fits.signs _).pos h.2
  have := mt (hold_iff.1 (fits.signs q.above[i])).2.1 (by rw [h.1]; nofun)
  rw [Quotients.eval]; clear h; grind

def Witness.picked (D : Discount) (w : Witness n d) : Selection n → Bool
  | .destination states => (List.finRange n).all (fun s => Poly.isZero w.visits.above[s] || s ∈ states) && states.any (D.nonzero w.visits)
  | s => may w.opening s

theorem Witness.Valid.gives (fits : D.Fits M v x) {w : Witness M.n d} (h : w.Valid M v x) {s : Option _} (picked : s.all (w.picked D)) :
    M.Gives v s (w.option.eval x) := by
  obtain ⟨m, a, -, first, steady, e⟩ := h
  refine ⟨_, m, _, _, steady, e, fun t same => ?_⟩
  cases same
  cases t <;> simp only [Option.all_some, Witness.picked, may, decide_eq_true_eq, Bool.and_eq_true, List.any_eq_true, List.all_eq_true] at picked
  · exact (first ▸ picked : a _ ∈ _)
  · refine ⟨picked.2.imp fun s h => D.nonzero_sound fits h.2, fun s ne => ?_⟩
    refine of_decide_eq_true ((Bool.or_eq_true_iff.1 (picked.1 s (List.mem_finRange s))).resolve_left fun zero => ne ?_)
    rw [Quotients.eval, Poly.eval_isZero zero, Field.div_eq_mul_inv, Semiring.zero_mul]
  · exact picked

/-- A witness for each policy with this opening, if there are at most so many. -/
def cover (D : Discount) (M : Mdp d f) (most : Nat) (b : Opening M.n) : Option (List (Witness M.n d)) :=
  ((plans M (most * (M.n + 2)) b.1 b.2).filter (·.length ≤ most)).bind (·.mapM (witness D M b.1))

theorem cover_sound (fits : D.Fits M v x) (plain : plainly M) {most b all} (h : cover D M most b = some all) :
    (∀ w ∈ all, w.Valid M v x) ∧ ∀ y, Opens M v b y → ∃ w ∈ all, w.option.eval x = y := by
  simp only [cover, Option.bind_eq_some_iff, Option.filter_eq_some_iff] at h
  simp only [plainly, Bool.and_eq_true] at plain
  obtain ⟨found, ⟨listed, -⟩, solved⟩ := h
  refine ⟨fun w m => let ⟨_, _, e⟩ := (mapM_some solved).1 w m; (witness_valid fits e).1, ?_⟩
  rintro _ ⟨a, z, -, first, steady, rfl⟩
  obtain ⟨p, m, same⟩ := plans_complete fits.proper plain.1.1 listed steady (.inr first)
  obtain ⟨w, mw, e⟩ := (mapM_some solved).2 p m
  obtain ⟨⟨-, -, -, -, -, option⟩, start, visits⟩ := witness_valid fits e
  exact ⟨w, mw, by rw [option, start, visits.unique fits.proper same]⟩

/-- A policy that heads for the states in which it can stay among these. It is only a guess. -/
def seeking (M : Mdp d f) (states : List (Fin M.n)) : Vector Nat M.n := Id.run do
  let within (goal : List (Fin M.n)) (s k) := let next := support (M.move s k); !next.isEmpty && next.all (· ∈ goal)
  let mut goal := states
  for _ in states do goal := goal.filter fun s => (numbers M s).any (within goal s)
  let mut action := Vector.ofFn fun s => ((numbers M s).find? (within goal s)).getD 0
  for _ in [0:M.n] do
    let step (test : Fin M.n → Nat → Bool) := (List.finRange M.n).filterMap fun s =>
      if s ∈ goal then none else ((numbers M s).find? (test s)).map (s, ·)
    let certain := step (within goal)
    let new := if certain.isEmpty then step fun s k => (support (M.move s k)).any (· ∈ goal) else certain
    if new.isEmpty then break
    for (s, k) in new do (action, goal) := (action.set s k, s :: goal)
  return action

structure Known (M : Mdp d f) where
  pool : List (Witness M.n d)
  covers : List (Opening M.n × List (Quotients d))

structure Known.Valid (v : Point K f) (x : K) (N : Known M) : Prop where
  pool : ∀ w ∈ N.pool, w.Valid M v x
  covers : ∀ e ∈ N.covers, ∀ y, Opens M v e.1 y → ∃ q ∈ e.2, q.eval x = y

def Known.add (N : Known M) (D : Discount) (tried : List (Fin M.n × Vector Nat M.n)) : Known M :=
  { N with pool := tried.filterMap (fun e => witness D M e.1 (planOf M e.1 e.2)) ++ N.pool }

theorem Known.Valid.add (fits : D.Fits M v x) {N : Known M} (h : N.Valid v x) (tried) : (N.add D tried).Valid v x :=
  ⟨List.forall_mem_append.2 ⟨fun _ m => let ⟨_, _, e⟩ := List.mem_filterMap.1 m; (witness_valid fits e).1, h.pool⟩, h.covers⟩

/-- The openings with few policies in full, and some policy for each destination and for each other opening that is not `tried`. -/
def known (D : Discount) (M : Mdp d f) (tried : List (Fin M.n × Vector Nat M.n)) : Known M :=
  let covers := (openings M).filterMap fun b => (cover D M (tried.length + 8) b).map (b, ·)
  let bare := (openings M).filter fun b => covers.all (·.1 != b) && tried.all fun e => (e.1, e.2[e.1]) != b
  let sought := (M.A :: M.B.toList).flatMap fun
    | .destination states => M.starts.map (·, seeking M states)
    | _ => []
  Known.add ⟨covers.flatMap (·.2), covers.map fun e => (e.1, e.2.map (·.option))⟩ D
    (tried ++ sought ++ bare.map fun b => (b.1, (Vector.replicate _ 0).set b.1 b.2))

theorem known_valid (fits : D.Fits M v x) (plain : plainly M) (tried) : (known D M tried).Valid v x := by
  have each (e) (m : e ∈ (openings M).filterMap fun b => (cover D M (tried.length + 8) b).map (b, ·)) : cover D M (tried.length + 8) e.1 = some e.2 := by
    obtain ⟨b, -, h⟩ := List.mem_filterMap.1 m
    obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.1 h
    exact found
  exact Known.Valid.add fits ⟨List.forall_mem_flatMap.2 fun e m => (cover_sound fits plain (each e m)).1,
    List.forall_mem_map.2 fun e m y o => let ⟨_, mw, h⟩ := (cover_sound fits plain (each e m)).2 y o; ⟨_, List.mem_map_of_mem mw, h⟩⟩ _

variable {N : Known M}

def Known.opened (N : Known M) (b : Opening M.n) : Option (List (Quotients d)) := (N.covers.find? (·.1 = b)).map (·.2)

theorem Known.Valid.opened (h : N.Valid v x) {b all} (e : N.opened b = some all) (o : Opens M v b y) : ∃ q ∈ all, q.eval x = y := by
  obtain ⟨entry, found, rfl⟩ := Option.map_eq_some_iff.1 e
  exact h.covers entry (List.mem_of_find?_eq_some found) y (of_decide_eq_true (List.find?_some found :) ▸ o)

/-- A list that holds all of the set. -/
def Known.all (N : Known M) (s : SetName) : Option (List (Quotients d)) := ((sources M s).mapM N.opened).map (once ·.flatten)

theorem Known.Valid.all (h : N.Valid v x) (proper : Proper M v) (plain : plainly M) {s all} (e : N.all s = some all) (has : Has M v y s) :
    ∃ q ∈ all, q.eval x = y := by
  obtain ⟨lists, found, rfl⟩ := Option.map_eq_some_iff.1 e
  obtain ⟨b, m, -, o⟩ := has.opens proper plain
  obtain ⟨l, ml, e⟩ := (mapM_some found).2 b m
  exact (h.opened e o).imp fun q k => ⟨mem_once.2 (List.mem_flatten.2 ⟨l, ml, k.1⟩), k.2⟩

/-- Options that are shown to be in the set. -/
def Known.some (N : Known M) (D : Discount) (s : SetName) : List (Quotients d) := once <| List.map (·.option) <|
  match s, M.B with
  | .A, _ => N.pool.filter (·.picked D M.A)
  | .B, .some B => N.pool.filter (·.picked D B)
  | .B, none =>
    let whole := (openings M).filter (sure D M · .B)
    let paid := paidByA M
    let unpaid := (List.finRange d).filter (· ∉ paid)
    let A := N.all .A
    N.pool.filter fun w => w.opening ∈ whole || unpaid.any (D.nonzero w.option) || A.any (·.all (D.apart w.option))
  | _, _ => N.pool

theorem Known.Valid.some (h : N.Valid v x) (fits : D.Fits M v x) (plain : plainly M) {s q} (m : q ∈ N.some D s) : Has M v (q.eval x) s := by
  obtain ⟨w, mw, rfl⟩ := List.mem_map.1 (mem_once.1 m)
  clear m
  cases s
  case X | C => exact (h.pool w mw).gives (s := none) fits rfl
  case A => exact (h.pool w (List.mem_filter.1 mw).1).gives (s := .some M.A) fits (List.mem_filter.1 mw).2
  rcases e : M.B with _ | B <;> simp only [e] at mw
  rotate_left
  · simp only [Has, e]
    exact (h.pool w (List.mem_filter.1 mw).1).gives (s := .some B) fits (List.mem_filter.1 mw).2
  · simp only [List.mem_filter, Bool.or_eq_true, decide_eq_true_eq, List.any_eq_true, Option.any_eq_true, List.all_eq_true] at mw
    have valid := h.pool w mw.1
    have rest (out : ¬Has M v (w.option.eval x) .A) : Has M v (w.option.eval x) .B := by
      simp only [Has, e]; exact ⟨valid.gives fits rfl, out⟩
    obtain (whole | ⟨i, unpaid, nonzero⟩) | ⟨all, listed, apart⟩ := mw.2
    · obtain ⟨m, a, follows, first, steady, e⟩ := valid
      exact Opens.has fits plain ⟨a, _, follows, first, steady, e⟩ m whole.2
    · exact rest fun inA => D.nonzero_sound fits nonzero (unpaid_by_A fits.proper plain inA unpaid.2)
    · exact rest fun inA => let ⟨q, m, e⟩ := h.all fits.proper plain listed inA; D.apart_sound fits (apart q m) e.symm

/-- A value for each set, computed at most once. -/
structure Memo (α : Type) where
  (X A B C : Thunk α)

def Memo.of {α : Type} (g : SetName → α) : Memo α := ⟨.mk fun _ => g .X, .mk fun _ => g .A, .mk fun _ => g .B, .mk fun _ => g .C⟩

def Memo.get {α : Type} (m : Memo α) (s : SetName) : α := (pick m.X m.A m.B m.C s).get

theorem Memo.get_of {α : Type} (g : SetName → α) : (Memo.of g).get = g := by funext s; cases s <;> rfl

/-! ## Utilities -/

theorem inner_option (start) (z : Point K M.n) (θ : Point K d) : inner (M.option v start z) θ =
    (power M).elim (inner z fun s => dot (M.features s) θ) fun γ =>
      (1 - γ.elim embed v) / γ.elim embed v * ((inner z fun s => dot (M.features s) θ) - dot (M.features start) θ) := by
  rw [option_eq, inner_flow]
  cases power M
  · rfl
  rename_i γ
  simp only [Option.elim]
  generalize (1 - γ.elim embed v) / γ.elim embed v = c
  rw [inner_comm, inner_linear _ (z := z) (w := (unit start).embed) c (-c) fun _ => by rw [Point.embed]; grind, inner_comm _ z,
    inner_comm _ (unit start).embed, inner_unit]
  grind

theorem Proper.scale (h : Proper M v) {γ} (e : power M = some γ) : 0 ≤ (1 - γ.elim embed v) / γ.elim embed v := by
  obtain ⟨low, high⟩ := h.discount γ (power_some e)
  rw [Field.div_eq_mul_inv]
  exact OrderedRing.mul_nonneg (OrderedAdd.sub_nonneg_iff.2 (Std.le_of_lt high)) (Field.IsOrdered.inv_nonneg_iff.2 low)

/-- The states in which all the set's options lie, if they are not scaled. -/
def destinationOf (M : Mdp d f) (s : SetName) : Option (List (Fin M.n)) :=
  match pick none (some M.A) M.B none s, power M with
  | some (.destination states), none => some states
  | _, _ => none

theorem Has.lies (proper : Proper M v) (plain : plainly M) {s states} (e : destinationOf M s = some states) (h : Has M v y s) :
    ∃ start ∈ M.starts, ∃ a z, Follows (numbers M) a ∧ Steady M v start a z ∧ (∀ t, z t ≠ 0 → t ∈ states) ∧
      ∀ θ, inner y θ = inner z fun t => dot (M.features t) θ := by
  simp only [plainly, Bool.and_eq_true] at plain
  unfold destinationOf at e
  split at e <;> cases e
  have picked := ‹pick _ _ _ _ s = _›
  have unscaled := ‹power M = none›
  obtain ⟨start, m, π, z, visits, rfl, picks⟩ : M.Gives v (some (.destination states)) y := by
    cases s <;> simp only [pick, reduceCtorEq] at picked <;> simpa only [Has, picked, Option.isSome, if_true] using h
  obtain ⟨a, follows, steady, -⟩ := follows_of_visits proper plain.1.1 visits
  exact ⟨start, m, a, z, follows, steady, (picks _ rfl).2, fun θ => by rw [inner_option, unscaled]; rfl⟩

noncomputable def offered (p : Point K d) (o : Offer K d) : Entry K := ⟨⟨inner o.vector p, embed 1, embed 0⟩, o.inA, o.inB⟩

noncomputable def sceneAt (C : List (Offer K d)) (v : Point K f) (p : Point K d) : Scene K (d + f) := sceneOf (C.map (offered p)) (p.extend v)

theorem mem_sceneAt {C} (h : M.Options v C) {p s o} : o ∈ (sceneAt C v p).sets s ↔ ∃ y, Has M v y s ∧ o = ⟨inner y p, embed 1, embed 0⟩ := by
  simp only [sceneAt, mem_sceneOf, has_iff h, List.mem_map]
  exact ⟨fun ⟨_, ⟨o, m, e⟩, k, same⟩ => by subst e; exact ⟨_, ⟨o, m, k, rfl⟩, same.symm⟩,
    fun ⟨_, ⟨o, m, k, e⟩, same⟩ => by subst e; exact ⟨_, ⟨o, m, rfl⟩, k, same.symm⟩⟩

theorem among_eq [Exp K] (a : Score (d + f)) {side} (named : side ≠ .X) (C) (p : Point K d) :
    a.among side C v p = eval ((sceneAt C v p).withX side) [] a := by
  have same {w} (X C : List (Choice w)) : members X C side = members C C side := by cases side <;> first | rfl | contradiction
  rw [Score.among, same, value_shifted, sceneAt]
  congr 3
  refine List.ext_getElem (by simp) fun i _ _ => ?_
  simp [entry, seen, offered, Markov.dot_unit]

end ExactRetarget.Checker.Markov

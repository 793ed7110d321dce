import Checker.Mdp.Listing

/-! # Bounds on what all the policies of a part are worth: by Bellman's inequalities, and by an embedding in another part -/

namespace ExactRetarget.Checker.Markov

open Spec
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {start : Fin M.n}

/-- The actions that are open in each state, where the start has only these. -/
def part (M : Mdp d f) (start : Fin M.n) (first : List Nat) (s : Fin M.n) : List Nat := if s = start then first else numbers M s

abbrev Follows (offered : Fin n → List Nat) (a : Decision n) : Prop := ∀ s, a s ∈ offered s

theorem follows_of_visits (proper : Proper M v) (steady : stationary M) {π x} (visits : M.Visits v start π x) :
    ∃ a, Follows (numbers M) a ∧ Steady M v start a x ∧ Takes M start (a start) (π 0 start) := by
  have each (s) := Legal.takes (visits.1 0 s)
  exact ⟨fun s => (each s).choose, fun s => (each s).choose_spec.1, (steady_of_visits steady visits).congr proper (R := fun _ => True)
    ⟨trivial, fun _ _ _ _ => trivial⟩ (fun s => legal_of_mem (each s).choose_spec.1) fun s _ => (each s).choose_spec.2.move.symm,
    (each start).choose_spec.2⟩

theorem Follows.part {a} (h : Follows (numbers M) a) (start) : Follows (part M start [a start]) a := fun s => by
  unfold Markov.part; split <;> simp [*]

/-- The states that can be got to from these. If the search were wrong, it would be all states. -/
def region (M : Mdp d f) (offered : Fin M.n → List Nat) (seeds : List (Fin M.n)) : List (Fin M.n) :=
  let next (s) := (offered s).flatMap fun k => support (M.move s k)
  let found := ((List.range M.n).foldl (init := (seeds.eraseDups, seeds)) fun (all, fresh) _ =>
    let new := (fresh.flatMap next).eraseDups.filter (· ∉ all)
    (new ++ all, new)).1
  if seeds.all (· ∈ found) && found.all fun s => (next s).all (· ∈ found) then found else List.finRange M.n

theorem region_closed (offered seeds) : (∀ s ∈ seeds, s ∈ region M offered seeds) ∧
    ∀ s ∈ region M offered seeds, ∀ k ∈ offered s, ∀ next, M.move s k next ≠ 0 → next ∈ region M offered seeds := by
  unfold region; dsimp only
  generalize Prod.fst _ = found
  split
  · rename_i h; simpa using h
  · simp

theorem Follows.confined {offered a} (h : Follows offered a) (start) : Confined M start a (· ∈ region M offered [start]) :=
  ⟨(region_closed _ _).1 _ (.head _), fun s m => (region_closed _ _).2 s m _ (h s)⟩

theorem follows_listed (offered : Fin n → List Nat) : ∃ all : List (Decision n), ∀ a, a ∈ all ↔ Follows offered a := by
  induction n with
  | zero => exact ⟨[Fin.elim0], fun a => ⟨fun _ s => s.elim0, fun _ => List.mem_singleton.2 (funext (·.elim0))⟩⟩
  | succ n ih =>
    obtain ⟨all, h⟩ := ih (offered ·.succ)
    refine ⟨all.flatMap fun a => (offered 0).map fun k => Fin.cases k a, fun a => ?_⟩
    simp only [List.mem_flatMap, List.mem_map, h]
    exact ⟨fun ⟨b, hb, k, hk, e⟩ s => by subst e; cases s using Fin.cases; exact hk; exact hb _,
      fun h => ⟨(a ·.succ), fun _ => h _, a 0, h 0, funext fun s => by cases s using Fin.cases <;> rfl⟩⟩

/-- There are finitely many visit vectors. -/
theorem visits_listed (proper : Proper M v) (start) : ∃ all : List (Point K M.n), ∀ π x, M.Visits v start π x → x ∈ all := by
  classical
  obtain ⟨decisions, listed⟩ := follows_listed (numbers M)
  by_cases steady : stationary M
  · refine ⟨decisions.map fun a => if h : ∃ x, Steady M v start a x then h.choose else fun _ => 0, fun π x visits => ?_⟩
    obtain ⟨a, follows, h, -⟩ := follows_of_visits proper steady visits
    exact List.mem_map.2 ⟨a, (listed a).2 follows, by rw [dif_pos ⟨x, h⟩]; exact (Exists.choose_spec (p := Steady M v start a) _).unique proper h⟩
  have states (t) : ∃ all : List (Point Rat M.n), ∀ π : Policy M.n, (∀ t s, Legal M s (π t s)) → M.state start π t ∈ all := by
    induction t with
    | zero => exact ⟨[unit start], fun _ _ => .head _⟩
    | succ t ih =>
      obtain ⟨all, h⟩ := ih
      refine ⟨all.flatMap fun p => decisions.map fun a => push (matrix M a) p, fun π legal => ?_⟩
      have each (s) := (legal t s).takes
      refine List.mem_flatMap.2 ⟨_, h π legal, List.mem_map.2 ⟨_, (listed _).2 fun s => (each s).choose_spec.1, ?_⟩⟩
      exact funext fun next => total_congr fun s => by rw [matrix, (each s).choose_spec.2.move]
  cases e : M.criterion <;> simp only [stationary, e] at steady <;> try exact absurd rfl steady
  rename_i horizon
  obtain ⟨all, h⟩ := states horizon
  exact ⟨all.map (·.embed), fun π x visits => by have := visits.2; simp only [e] at this; exact this ▸ List.mem_map_of_mem (h π visits.1)⟩

theorem options_exist (proper : Proper M v) : ∃ C, M.Options v C := by
  classical
  obtain ⟨all, distinct, members⟩ := select (M.Gives v none)
    (M.starts.flatMap fun s => (visits_listed proper s).choose.map (M.option v s))
  refine ⟨all.map fun x => ⟨x, M.Gives v M.A x, if M.B.isSome then M.Gives v M.B x else ¬M.Gives v M.A x⟩, ?_, fun x => ?_, ?_⟩
  · simpa [Function.comp_def] using distinct
  · simp only [List.map_map, Function.comp_def, List.map_id', members]
    exact and_iff_right_of_imp fun ⟨s, m, π, y, visits, e, _⟩ =>
      List.mem_flatMap.2 ⟨s, m, e ▸ List.mem_map_of_mem ((visits_listed proper s).choose_spec π y visits)⟩
  · exact List.forall_mem_map.2 fun x _ => by split <;> simp

/-! ## Under a discount -/

section
variable {P : Matrix n} {γ : K} {e x r U : Point K n}

theorem inner_comm (x y : Point K n) : inner x y = inner y x := tot_congr fun _ => CommSemiring.mul_comm ..

theorem inner_linear (x : Point K n) {y z w : Point K n} (a b : K) (h : ∀ i, y i = a * z i + b * w i) :
    inner x y = a * inner x z + b * inner x w := tot_linear a b fun i => by rw [h]; grind

theorem inner_rises {y z : Point K n} (positive : ∀ s, 0 ≤ x s) (le : ∀ s, x s ≠ 0 → y s ≤ z s) : inner x y ≤ inner x z := tot_le fun s => by
  by_cases h : x s = 0
  · simp only [h, Semiring.zero_mul, Std.le_refl]
  · exact OrderedRing.mul_le_mul_of_nonneg_left (le s h) (positive s)

theorem inner_unit (s : Fin n) (U : Point K n) : inner (unit s).embed U = U s := dot_unit s U

theorem Solves.telescopes (h : Solves P γ e x) (U : Point K n) : inner x (fun s => U s - γ * dot (P s) U) = inner e U := by
  rw [inner_linear x (z := U) (w := fun s => dot (P s) U) 1 (-γ) fun _ => by grind, ← inner_flow, inner_comm e,
    inner_linear U (y := e) (z := x) (w := fun next => dot (P · next) x) 1 (-γ) fun s => by have := h s; clear h; grind]
  simp only [inner_comm U]

theorem Solves.bounded (h : Solves P γ e x) (positive : ∀ s, 0 ≤ x s) (step : ∀ s, x s ≠ 0 → r s + γ * dot (P s) U ≤ U s) :
    inner x r ≤ inner e U :=
  h.telescopes U ▸ inner_rises positive fun s ne => by have := step s ne; clear step positive; grind

theorem Contracts.values (c : Contracts P γ) (r : Point K n) : ∃ V : Point K n, ∀ s, V s = r s + γ * dot (P s) V := by
  obtain ⟨X, solves⟩ := Classical.axiomOfChoice fun s => c.solvable (unit s).embed
  refine ⟨fun s => inner (X s) r, fun s => ?_⟩
  have mixed : Solves P γ (fun next => embed (P s next)) fun next => dot (P s) (X · next) := fun next => by
    have swap : dot (P · next) (fun u => dot (P s) (X · u)) = dot (P s) fun t => dot (P · next) (X t) := by
      simp only [dot_tot, ← tot_mul]; rw [tot_swap]; exact tot_congr fun _ => tot_congr fun _ => by clear solves; grind
    have first : dot (P s) (fun t => ((unit t).embed : Point K n) next) = embed (P s next) :=
      (tot_only next fun t ne => by simp [Point.embed, unit, Ne.symm ne, Semiring.mul_zero]).trans (by simp [Point.embed, unit, Semiring.mul_one])
    dsimp only
    rw [swap, ← first, dot_linear (P s) (x := (X · next)) 1 γ fun t => by rw [Semiring.one_mul]; exact solves t next, Semiring.one_mul]
  have same := c.unique (solves s) (y := fun u => 1 * (unit s).embed u + γ * dot (P s) (X · u)) fun next => by
    have : dot (P · next) ((unit s).embed : Point K n) = embed (P s next) := (inner_comm ..).trans (inner_unit s _)
    have step := mixed next
    dsimp only at step ⊢
    rw [dot_linear (P · next) 1 γ fun _ => rfl, this]; clear solves mixed; grind
  have swap : inner r (fun u => dot (P s) (X · u)) = dot (P s) fun t => inner (X t) r := by
    simp only [inner_tot, dot_tot, ← tot_mul]; rw [tot_swap]; exact tot_congr fun _ => tot_congr fun _ => by clear solves mixed same; grind
  dsimp only
  rw [← swap, inner_comm, inner_linear r 1 γ (congrFun same), inner_comm r, inner_unit, Semiring.one_mul]

end

/-- Some policy meets Bellman's equation: the one whose values have the greatest sum. -/
theorem exists_optimal {γ : K} (c : ∀ a, Contracts (matrix M a) γ) {offered : Fin M.n → List Nat} (some : ∀ s, offered s ≠ []) (r : Point K M.n) :
    ∃ (b : Decision M.n) (V : Point K M.n), Follows offered b ∧ (∀ s, V s = r s + γ * dot (M.move s (b s)) V) ∧
      ∀ s, ∀ k ∈ offered s, r s + γ * dot (M.move s k) V ≤ V s := by
  obtain ⟨all, listed⟩ := follows_listed offered
  obtain ⟨V, values⟩ := Classical.axiomOfChoice fun a => (c a).values r
  obtain ⟨b, mb, top⟩ := greatest_attained (List.ne_nil_of_mem ((listed fun s => (offered s).head (some s)).2 fun _ => List.head_mem _))
    fun a => inner (fun _ => 1) (V a)
  refine ⟨b, V b, (listed b).1 mb, values b, fun s k mk => Std.not_lt.1 fun better => ?_⟩
  let a (u) := if u = s then k else b u
  have le := top ▸ le_greatest ((listed a).2 fun u => by dsimp only [a]; split; exact ‹u = s› ▸ mk; exact (listed b).1 mb u)
    fun a => inner (fun _ => 1) (V a)
  obtain ⟨x, solves⟩ := (c a).solvable fun _ => 1
  have one : (0 : K) < 1 := OrderedRing.zero_lt_one
  have positive : 0 < x s := by
    have := OrderedRing.mul_nonneg (c a).low (dot_zeros (K := K) _ ▸ dot_rises (fun u => ((c a).rows u).1 s)
      fun u _ => (c a).nonneg solves (fun _ => Std.le_of_lt one) u)
    have := solves s
    clear values solves top listed le better some c; grind
  have gain : tot (fun u => x u * (V a u - γ * dot (matrix M a u) (V a)) + -1 * (x u * (V b u - γ * dot (matrix M a u) (V b)))) =
      x s * (r s + γ * dot (M.move s k) (V b) - V b s) := by
    refine (tot_only s fun u ne => ?_).trans ?_
    · have p := values a u; have q := values b u
      rw [show matrix M b u = matrix M a u by simp [matrix, a, ne]] at q
      clear values solves top listed le better some c; grind
    · have p := values a s
      rw [show matrix M a s = M.move s k by simp [matrix, a]] at p ⊢
      clear values solves top listed le better some c; grind
  rw [tot_add, tot_mul, ← inner_tot, ← inner_tot, solves.telescopes, solves.telescopes] at gain
  have := OrderedRing.mul_pos positive (OrderedAdd.sub_pos_iff.2 better)
  clear values solves top listed better some c; grind

/-- Where h sends a move. -/
def pushed (h : Fin n → Fin n) (p : Point Rat n) : Point Rat n := flow (fun u => unit (h u)) p

theorem dot_pushed (h : Fin n → Fin n) (p) (V : Point K n) : dot (pushed h p) V = dot p (V ∘ h) := by
  have := inner_flow (fun u => unit (h u)) p.embed V
  simp only [dot_flow, dot_unit] at this; exact this

/-- h maps the states that are entered after the first move, and their moves, into a target part. -/
structure Embeds (M : Mdp d f) (start : Fin M.n) (k : Nat) (target : Fin M.n) (first : List Nat) (entered : List (Fin M.n))
    (h : Fin M.n → Fin M.n) : Prop where
  enters : ∀ s, M.move start k s ≠ 0 → s ∈ entered
  closed : ∀ s ∈ entered, ∀ j ∈ part M start [k] s, ∀ next, M.move s j next ≠ 0 → next ∈ entered
  begins : ∃ j ∈ first, M.move target j = pushed h (M.move start k)
  moves : ∀ s ∈ entered, ∀ j ∈ part M start [k] s, ∃ i ∈ part M target first (h s), M.move (h s) i = pushed h (M.move s j)

theorem Embeds.outdoes {γ : K} (c : ∀ a, Contracts (matrix M a) γ) {k target first entered h} (e : Embeds M start k target first entered h)
    {a x} (follows : Follows (part M start [k]) a) (solves : Solves (matrix M a) γ (unit start).embed x) {r r' : Point K M.n}
    (pays : ∀ s ∈ entered, r' s ≤ r (h s)) : ∃ b y, Follows (part M target first) b ∧ Solves (matrix M b) γ (unit target).embed y ∧
      inner x r' - r' start ≤ inner y r - r target := by
  obtain ⟨j, mj, begins⟩ := e.begins
  obtain ⟨b, V, open_, values, best⟩ := exists_optimal c (offered := part M target first)
    (fun s => by unfold part; split; exact List.ne_nil_of_mem mj; simp [numbers]) r
  obtain ⟨y, visits⟩ := (c b).solvable (unit target).embed
  refine ⟨b, y, open_, visits, ?_⟩
  have worth : inner y r = V target := by
    rw [← inner_unit target V, ← visits.telescopes]
    exact congrArg _ (funext fun s => by have := values s; rw [matrix]; clear values best pays; grind)
  have later : Solves (matrix M a) γ (fun s => γ * embed (M.move start k s)) fun s => 1 * x s + -1 * (unit start).embed s := fun next => by
    have : dot (matrix M a · next) ((unit start).embed : Point K M.n) = embed (M.move start k next) := by
      rw [← show a start = k by simpa [part] using follows start]; exact (inner_comm ..).trans (inner_unit start _)
    rw [dot_linear _ 1 (-1) fun _ => rfl, this]
    have := solves next; clear values best pays; grind
  have positive (s) : 0 ≤ γ * embed (M.move start k s) := OrderedRing.mul_nonneg (c a).low (embed_nonneg (((c fun _ => k).rows start).1 s))
  have bound := later.bounded (r := r') (U := V ∘ h) ((c a).nonneg later positive) fun s ne => by
    have inside : s ∈ entered := Decidable.of_not_not fun out => ne ((c a).support later positive (R := (· ∈ entered))
      (fun s out => by rw [Decidable.of_not_not (mt (e.enters s) out), embed_zero, Semiring.mul_zero]) (fun s m => e.closed s m _ (follows s)) s out)
    obtain ⟨i, mi, same⟩ := e.moves s inside _ (follows s)
    rw [matrix, ← dot_pushed, ← same]
    exact Std.le_trans (OrderedAdd.add_le_add (pays s inside) (Std.le_refl _)) (best _ i mi)
  have step := best target j (by simpa [part] using mj)
  rw [begins, dot_pushed] at step
  rw [inner_comm, inner_linear r' 1 (-1) fun _ => rfl, inner_comm r', inner_comm r', inner_unit,
    show inner (fun s => γ * embed (M.move start k s)) (V ∘ h) = γ * dot (M.move start k) (V ∘ h) by
      rw [dot_tot, ← tot_mul]; exact tot_congr fun _ => Semiring.mul_assoc ..] at bound
  clear values best pays positive; grind

/-! ## On average -/

theorem total_step (π : Policy M.n) (t) (g : Point Rat M.n) :
    (total fun s => g s * M.state start π (t + 1) s) = total fun s => utility (M.move s (π t s)) g * M.state start π t s := by
  simp only [Mdp.state, utility_total, Rat.mul_comm (total _), ← total_mul]
  rw [total_swap]; exact total_congr fun _ => total_congr fun _ => by grind

theorem Confined.rises (rows : stochastic M) {a R} (c : Confined M start a R) {g h : Point Rat M.n} (le : ∀ s, R s → g s ≤ h s) (t) :
    (total fun s => g s * M.state start (fun _ => a) t s) ≤ total fun s => h s * M.state start (fun _ => a) t s := total_le fun s => by
  by_cases inside : R s
  · exact Rat.mul_le_mul_of_nonneg_right (le s inside) (state_nonneg rows ..)
  · simp [c.state t s inside]

theorem exists_below (H : Point Rat n) : ∃ B : Rat, 0 ≤ B ∧ ∀ s, -B ≤ H s := by
  induction n with
  | zero => exact ⟨0, Rat.le_refl, (·.elim0)⟩
  | succ n ih =>
    obtain ⟨B, positive, below⟩ := ih (H ·.succ)
    by_cases h : -B ≤ H 0
    · exact ⟨B, positive, Fin.cases h below⟩
    · exact ⟨-H 0, by clear ih below; grind, Fin.cases (by simp) fun s => by have := below s; clear ih below; grind⟩

/-- The gain g bounds the average, if H is a bias to go with it. -/
theorem Steady.average_le (rows : stochastic M) (e : M.criterion = .average) {a R x} (h : Steady M v start a x) (c : Confined M start a R)
    {r g H : Point Rat M.n} (step : ∀ s, R s → utility (M.move s (a s)) g ≤ g s ∧ r s + utility (M.move s (a s)) H ≤ g s + H s) :
    dot r x ≤ embed (g start) := by
  obtain ⟨y, rfl, limit⟩ := h.tends e
  have falls (t) : (total fun s => g s * M.state start (fun _ => a) t s) ≤ g start := by
    induction t with
    | zero => simp only [Rat.mul_comm (g _), Mdp.state, total_unit, Rat.le_refl]
    | succ t ih => rw [total_step]; exact Rat.le_trans (c.rises rows (fun s m => (step s m).1) t) ih
  have mass (t) : (total fun s => 1 * M.state start (fun _ => a) t s) ≤ 1 := by
    induction t with
    | zero => simp only [Rat.mul_comm 1, Mdp.state, total_unit, Rat.le_refl]
    | succ t ih =>
      rw [total_step (g := fun _ => 1)]
      exact Rat.le_trans (c.rises rows (fun s _ => by simpa [utility_total] using! (substochastic rows a s).2) t) ih
  obtain ⟨B, negative, below⟩ := exists_below H
  rw [dot_embed, embed_le, utility_total]
  refine Markov.average_le (B := -B) (H := fun t => total fun s => H s * M.state start (fun _ => a) t s) limit (fun t => ?_) fun t => ?_
  · refine Rat.le_trans ?_ (c.rises rows (fun s _ => below s) t)
    have := Rat.mul_le_mul_of_nonneg_left (mass t) negative
    simp only [total_mul] at this ⊢; clear step limit falls mass below; grind
  · have := c.rises rows (fun s m => (step s m).2) t
    have fall := falls t
    simp only [Rat.add_mul, total_add] at this
    simp only [total_step]; clear step limit falls mass below; grind

/-- Whether the episode goes on for ever. -/
def endless (M : Mdp d f) : Bool := (region M (numbers M) M.starts).all fun s => !(M.actions s).isEmpty

theorem Steady.mass (rows : stochastic M) (e : M.criterion = .average) {a x} (h : Steady M v start a x) (m : start ∈ M.starts)
    (follows : Follows (numbers M) a) : tot x ≤ 1 ∧ (endless M → tot x = 1) := by
  have c : Confined M start a (· ∈ region M (numbers M) M.starts) :=
    ⟨(region_closed _ _).1 _ m, fun s m => (region_closed _ _).2 s m _ (follows s)⟩
  have bound (q : Rat) (step : ∀ s ∈ region M (numbers M) M.starts, utility (M.move s (a s)) (fun _ => q) ≤ q) :=
    h.average_le rows e c (r := fun _ => q) (g := fun _ => q) (H := fun _ => 0) fun s m =>    ⟨step s m, by simp [utility_total, total_zero]⟩
  simp only [dot_tot, tot_mul, utility_total, Rat.mul_comm (M.move ..), total_mul] at bound
  have high := bound 1 fun s _ => by simpa using! (substochastic rows a s).2
  rw [embed_one, Semiring.one_mul] at high
  refine ⟨high, fun goes => ?_⟩
  have low := bound (-1) fun s m => by
    have : a s < (M.actions s).length := (legal_of_mem (follows s)).resolve_left (by simpa using List.all_eq_true.1 goes s m)
    rw [(move_total rows s _).2, if_pos this, Rat.mul_one]; exact Rat.le_refl
  rw [embed_neg, embed_one] at low
  clear bound; grind

end ExactRetarget.Checker.Markov

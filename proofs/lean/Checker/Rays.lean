import Checker.Signs

/-!
# The lines and rays of a cone, by double description

A point over K is taken as the linear function that it gives on integer vectors.
-/

namespace ExactRetarget.Checker.Rays

open Spec
open Lean.Grind (OrderedRing)

variable {K : Type} [OrderedField K] {n : Nat}

/-! ## Integer vectors -/

abbrev Vec (n : Nat) := Vector Int n

def dotBelow (u v : Vec n) : (k : Nat) → k ≤ n → Int → Int
  | 0, _, sum => sum
  | k + 1, h, sum => dotBelow u v k (Nat.le_of_succ_le h) (sum + u[k] * v[k])

def Vec.dot (u v : Vec n) : Int := dotBelow u v n (Nat.le_refl n) 0

def comb (a : Int) (u : Vec n) (b : Int) (v : Vec n) : Vec n := .ofFn fun i => a * u[i] + b * v[i]

def axis (i : Fin n) : Vec n := .ofFn fun j => if j = i then 1 else 0

theorem dot_comm (u v : Vec n) : u.dot v = v.dot u := by
  suffices ∀ k h s, dotBelow u v k h s = dotBelow v u k h s from this ..
  intro k; induction k <;> simp [dotBelow, Int.mul_comm, *]

theorem dot_comb (g : Vec n) (a u b v) : g.dot (comb a u b v) = a * g.dot u + b * g.dot v := by
  suffices ∀ k h s t, dotBelow g (comb a u b v) k h (a * s + b * t) = a * dotBelow g u k h s + b * dotBelow g v k h t by
    simpa [Vec.dot] using this n (Nat.le_refl n) 0 0
  intro k
  induction k with
  | zero => exact fun _ _ _ => rfl
  | succ k ih => intro h s t; rw [dotBelow, dotBelow, dotBelow, ← ih]; congr 1; simp only [comb, Vector.getElem_ofFn, Fin.getElem_fin]; clear ih; grind

theorem comb_dot (g : Vec n) (a u b v) : (comb a u b v).dot g = a * u.dot g + b * v.dot g := by
  rw [dot_comm, dot_comb, dot_comm g, dot_comm g]

theorem dot_axis (g : Vec n) (i : Fin n) : g.dot (axis i) = g[i] := by
  suffices ∀ k h s, dotBelow g (axis i) k h s = s + if i.val < k then g[i] else 0 by simpa [Vec.dot] using this n (Nat.le_refl n) 0
  intro k
  induction k with
  | zero => simp [dotBelow]
  | succ k ih => intro h s; rw [dotBelow, ih]; simp only [axis, Vector.getElem_ofFn, Fin.ext_iff, Fin.getElem_fin]; clear ih; grind

/-- a·u + b·v, divided by the gcd of its entries. -/
def mix (a : Int) (u : Vec n) (b : Int) (v : Vec n) : Vec n :=
  let sum := comb a u b v
  let c := Int.ofNat (sum.foldl (fun c x => c.gcd x.natAbs) 0)
  if 1 < c ∧ comb c (sum.map (· / c)) 0 sum = sum then sum.map (· / c) else sum

/-- They have one sign. -/
abbrev Like (p q : Int) : Prop := (0 < p ↔ 0 < q) ∧ (p < 0 ↔ q < 0)

theorem like_mul {c : Int} (h : 0 < c) (p : Int) : Like (c * p) p :=
  ⟨by simpa using Int.mul_lt_mul_left (b := 0) (c := p) h, by simpa using Int.mul_lt_mul_left (b := p) (c := 0) h⟩

theorem dot_mix (g : Vec n) (a u b v) : Like (a * g.dot u + b * g.dot v) (g.dot (mix a u b v)) := by
  rw [← dot_comb]; unfold mix; extract_lets sum c; split
  case isFalse => exact ⟨.rfl, .rfl⟩
  rename_i h
  have e := congrArg g.dot h.2
  rw [dot_comb, Int.zero_mul, Int.add_zero] at e
  exact e ▸ like_mul (by omega) _

def cast (a : Int) : K := embed a

theorem cast_like (a : Int) : (0 < (cast a : K) ↔ 0 < a) ∧ ((cast a : K) < 0 ↔ a < 0) := by
  simp only [cast, ← embed_zero (K := K), embed_lt]
  exact ⟨by exact_mod_cast Iff.rfl, by exact_mod_cast Iff.rfl⟩

@[simp] theorem cast_zero : (cast 0 : K) = 0 := embed_zero

def IsPoint (x : Vec n → K) : Prop := ∀ a u b v, x (comb a u b v) = cast a * x u + cast b * x v

theorem IsPoint.less {x : Vec n → K} (h : IsPoint x) (c : K) (r : Vec n) : IsPoint fun g => x g - c * cast (g.dot r) := fun a u b v => by
  simp only [h a, comb_dot, cast, Rat.intCast_add, Rat.intCast_mul, embed_add, embed_mul]; clear h; grind

/-! ## The cone in which H 0, ..., H (k − 1) are at least 0 -/

structure Ray (n : Nat) where
  vector : Vec n
  /-- The conditions that are not tight on it, as bits. -/
  slack : Nat

structure Cone (n : Nat) where
  lines : List (Vec n)
  rays : List (Ray n)

variable {H : Nat → Vec n} {k : Nat} {C : Cone n} {x : Vec n → K} {r : Ray n}

def Inside (H : Nat → Vec n) (k : Nat) (x : Vec n → K) : Prop := IsPoint x ∧ ∀ i < k, 0 ≤ x (H i)

structure Ray.Fits (H : Nat → Vec n) (k : Nat) (r : Ray n) : Prop where
  inside : ∀ i < k, 0 ≤ (H i).dot r.vector
  bits : ∀ i, r.slack.testBit i ↔ i < k ∧ 0 < (H i).dot r.vector
  proper : ∃ i, r.slack.testBit i

/-- Each condition that is tight at x is tight on a ray with this slack. -/
def Under (H : Nat → Vec n) (x : Vec n → K) (slack : Nat) : Prop := ∀ i, slack.testBit i → 0 < x (H i)

def Cone.Level (C : Cone n) (g : Vec n) : Prop := ∀ l ∈ C.lines, g.dot l = 0

structure Cone.Fits (K : Type) [OrderedField K] (H : Nat → Vec n) (k : Nat) (C : Cone n) : Prop where
  level : ∀ i < k, C.Level (H i)
  rays : ∀ r ∈ C.rays, r.Fits H k
  spanned : ∀ x : Vec n → K, IsPoint x → (∀ i < k, x (H i) = 0) → ∀ g, C.Level g → x g = 0
  under : ∀ x : Vec n → K, Inside H k x → ∀ i < k, 0 < x (H i) → ∃ r ∈ C.rays, Under H x r.slack

/-- Taking off as much of a ray as the cone allows makes one more condition tight. -/
theorem take_off (inside : Inside H k x) (fits : r.Fits H k) (under : Under H x r.slack) :
    ∃ c : K, 0 < c ∧ Inside H k (fun g => x g - c * cast (g.dot r.vector)) ∧
      ∃ i, r.slack.testBit i ∧ x (H i) - c * cast ((H i).dot r.vector) = 0 := by
  have mem (i) : i ∈ (List.range k).filter r.slack.testBit ↔ r.slack.testBit i := by
    simpa using fun h => ((fits.bits i).1 h).1
  let ratio (i) := x (H i) / cast ((H i).dot r.vector)
  have facts {i} (bit : r.slack.testBit i) : 0 < (cast ((H i).dot r.vector) : K) ∧ ratio i * cast ((H i).dot r.vector) = x (H i) := by
    have pos := (cast_like (K := K) _).1.2 ((fits.bits i).1 bit).2
    exact ⟨pos, by simp only [ratio]; clear mem; grind⟩
  obtain ⟨_, some⟩ := fits.proper
  obtain ⟨j, m, top⟩ := greatest_attained (List.ne_nil_of_mem ((mem _).2 some)) fun i => -ratio i
  have bit := (mem j).1 m
  refine ⟨ratio j, ?_, ⟨inside.1.less _ _, fun i lt => ?_⟩, j, bit, by rw [(facts bit).2, Lean.Grind.AddCommGroup.sub_self]⟩
  · exact ((Signs.hold_above (under j bit)).div (Signs.hold_above (facts bit).1)).pos rfl
  by_cases b : r.slack.testBit i
  · have le : -ratio i ≤ -ratio j := top ▸ le_greatest ((mem i).2 b) fun i => -ratio i
    have := OrderedRing.mul_le_mul_of_nonneg_right (a := ratio j) (b := ratio i) (by clear facts mem top; grind) (Std.le_of_lt (facts b).1)
    rw [(facts b).2] at this
    exact Lean.Grind.OrderedAdd.sub_nonneg_iff.2 this
  · have : (H i).dot r.vector = 0 := by have := fits.inside i lt; have := mt (fits.bits i).2 b; omega
    have low := inside.2 i lt
    simp only [this, cast_zero]; clear facts mem top; grind

theorem countP_lt {α : Type} {p q : α → Bool} {xs : List α} (mono : ∀ a ∈ xs, p a → q a) {a} (m : a ∈ xs) (no : ¬p a) (yes : q a) :
    xs.countP p < xs.countP q := by
  obtain ⟨l, r, rfl⟩ := List.append_of_mem m
  have := List.countP_mono_left (l := l) fun a m => mono a (by simp [m])
  have := List.countP_mono_left (l := r) fun a m => mono a (by simp [m])
  simp only [List.countP_append, List.countP_cons, if_neg no, if_pos yes]; omega

open Classical in
/-- A point is a sum of lines and of rays under it. So if (g, s) is lexicographically positive at it, it is so on one of those rays. -/
theorem Cone.Fits.witness (fits : C.Fits K H k) {g s} (lg : C.Level g) (ls : C.Level s) (inside : Inside H k x)
    (lex : 0 < x g ∨ x g = 0 ∧ 0 < x s) :
    ∃ r ∈ C.rays, Under H x r.slack ∧ (0 < g.dot r.vector ∨ g.dot r.vector = 0 ∧ 0 < s.dot r.vector) := by
  generalize size : (List.range k).countP (fun i => 0 < x (H i)) = m
  induction m using Nat.strongRecOn generalizing x with | _ m ih
  by_cases loose : ∃ i < k, 0 < x (H i)
  case neg =>
    have zero := fits.spanned x inside.1 fun i lt => Std.le_antisymm (Std.not_lt.1 fun h => loose ⟨i, lt, h⟩) (inside.2 i lt)
    rw [zero g lg, zero s ls] at lex
    exact (Std.lt_irrefl (lex.elim id And.right)).elim
  obtain ⟨i, lt, loose⟩ := loose
  obtain ⟨r, listed, under⟩ := fits.under x inside i lt loose
  by_cases here : 0 < g.dot r.vector ∨ g.dot r.vector = 0 ∧ 0 < s.dot r.vector
  · exact ⟨r, listed, under, here⟩
  have ray := fits.rays r listed
  obtain ⟨c, positive, rest, j, bit, tight⟩ := take_off inside ray under
  have sign (a : Int) : (0 < a → 0 < c * cast a) ∧ (a < 0 → c * cast a < 0) ∧ (a = 0 → c * cast a = 0) :=
    ⟨fun h => OrderedRing.mul_pos positive ((cast_like a).1.2 h), fun h => OrderedRing.mul_neg_of_pos_of_neg positive ((cast_like a).2.2 h),
      fun h => by rw [h, cast_zero, Lean.Grind.Semiring.mul_zero]⟩
  have less (i) (lt : i < k) (h : 0 < x (H i) - c * cast ((H i).dot r.vector)) : 0 < x (H i) := by
    have := sign ((H i).dot r.vector); have := ray.inside i lt
    generalize c * cast ((H i).dot r.vector) = y at *
    clear ih sign lex here tight size; grind
  refine (ih _ (size ▸ countP_lt (a := j) (by simpa using less) (by simpa using ((ray.bits j).1 bit).1)
    (by simpa [tight] using Std.lt_irrefl) (by simpa using under j bit)) rest ?_ rfl).imp fun q ⟨m, below, h⟩ =>
      ⟨m, fun i b => less i (((fits.rays q m).bits i).1 b).1 (below i b), h⟩
  have := sign (g.dot r.vector); have := sign (s.dot r.vector)
  generalize c * cast (g.dot r.vector) = y, c * cast (s.dot r.vector) = z at *
  clear ih sign less tight size; grind

/-- Where g is 0 and s is above 0: some ray under the point is so too, or g takes both signs on those rays. -/
theorem Cone.Fits.on_plane (fits : C.Fits K H k) {g s} (lg : C.Level g) (ls : C.Level s) (inside : Inside H k x) (zero : x g = 0)
    (above : 0 < x s) : (∃ r ∈ C.rays, Under H x r.slack ∧ g.dot r.vector = 0 ∧ 0 < s.dot r.vector) ∨
      (∃ p ∈ C.rays, Under H x p.slack ∧ 0 < g.dot p.vector) ∧ ∃ q ∈ C.rays, Under H x q.slack ∧ g.dot q.vector < 0 := by
  obtain ⟨p, mp, up, hp⟩ := fits.witness lg ls inside (.inr ⟨zero, above⟩)
  obtain ⟨q, mq, uq, hq⟩ := fits.witness (g := comb (-1) g 0 g) (fun l m => by simp [comb_dot, lg l m]) ls inside
    (.inr ⟨by rw [inside.1, zero]; grind, above⟩)
  rw [comb_dot] at hq
  obtain hp | hp := hp; obtain hq | hq := hq
  · exact .inr ⟨⟨p, mp, up, hp⟩, q, mq, uq, by omega⟩
  · exact .inl ⟨q, mq, uq, by omega⟩
  · exact .inl ⟨p, mp, up, hp⟩

/-! ## One more condition -/

def whole (n : Nat) : Cone n := ⟨(List.finRange n).map axis, []⟩

theorem whole_fits : (whole n).Fits K H 0 := by
  refine ⟨nofun, nofun, fun x point _ g level => ?_, nofun⟩
  have : g = comb 0 g 0 g := Vector.ext fun i lt => by
    simpa [comb, dot_axis] using level (axis ⟨i, lt⟩) (List.mem_map_of_mem (List.mem_finRange _))
  rw [this, point, cast_zero]; clear level this; grind

theorem Ray.Fits.tight (fits : r.Fits H k) {v} (zero : (H k).dot v = 0) (like : ∀ i < k, Like ((H i).dot r.vector) ((H i).dot v)) :
    Ray.Fits H (k + 1) ⟨v, r.slack⟩ := by
  refine ⟨fun i _ => ?_, fun i => (fits.bits i).trans ?_, fits.proper⟩ <;> have := fits.inside i <;> have := like i <;>
    by_cases e : i = k <;> simp_all only <;> omega

theorem Inside.fewer (h : Inside H (k + 1) x) : Inside H k x := ⟨h.1, fun i lt => h.2 i (by omega)⟩

/-- The condition h is number k, and is above 0 on the line l. -/
def Cone.turned (C : Cone n) (k : Nat) (h l : Vec n) : Cone n :=
  let shift (v : Vec n) := mix (h.dot l) v (-h.dot v) l
  ⟨(C.lines.map shift).filter (· ≠ comb 0 l 0 l), ⟨l, 2 ^ k⟩ :: C.rays.map fun r => ⟨shift r.vector, r.slack⟩⟩

theorem Cone.Fits.turned (fits : C.Fits K H k) {l} (line : ∀ i < k, (H i).dot l = 0) (above : 0 < (H k).dot l) :
    (C.turned k (H k) l).Fits K H (k + 1) := by
  have old (v i) (lt : i < k) : Like ((H i).dot v) ((H i).dot (mix ((H k).dot l) v (-(H k).dot v) l)) := by
    have a := dot_mix (H i) ((H k).dot l) v (-(H k).dot v) l
    have b := like_mul above ((H i).dot v)
    rw [line i lt] at a; omega
  have new (v) : (H k).dot (mix ((H k).dot l) v (-(H k).dot v) l) = 0 := by
    have a := dot_mix (H k) ((H k).dot l) v (-(H k).dot v) l
    rw [Int.neg_mul, Int.mul_comm] at a; omega
  refine ⟨fun i lt _ m => ?_, List.forall_mem_cons.2 ⟨?_, List.forall_mem_map.2 fun r m => (fits.rays r m).tight (new _) (old _)⟩,
    fun x point tight g level => ?_, fun x inside i lt loose => ?_⟩
  · obtain ⟨v, listed, rfl⟩ := List.mem_map.1 (List.mem_filter.1 m).1
    by_cases e : i = k
    · exact e ▸ new v
    · have := old v i (by omega); have := fits.level i (by omega) v listed; omega
  · refine ⟨fun i _ => ?_, fun i => ?_, k, by simp⟩ <;> have := line i <;> by_cases e : k = i <;>
      simp only [Nat.testBit_two_pow, decide_eq_true_eq] <;> (try subst e) <;> omega
  · have zero := fits.spanned x point (fun i lt => tight i (by omega)) (comb ((H k).dot l) g (-g.dot l) (H k)) fun v m => by
      have a := dot_mix g ((H k).dot l) v (-(H k).dot v) l
      have : g.dot (mix ((H k).dot l) v (-(H k).dot v) l) = 0 := by
        by_cases e : mix ((H k).dot l) v (-(H k).dot v) l = comb 0 l 0 l
        · simp [e, dot_comb]
        · exact level _ (List.mem_filter.2 ⟨List.mem_map.2 ⟨v, m, rfl⟩, decide_eq_true e⟩)
      rw [comb_dot, Int.neg_mul, Int.mul_comm (g.dot l), ← Int.neg_mul]; omega
    have := (cast_like (K := K) _).1.2 above
    rw [point, tight k (by omega), Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero] at zero
    exact (Lean.Grind.Field.of_mul_eq_zero zero).resolve_left (Std.ne_of_lt this).symm
  · by_cases e : i = k
    · exact ⟨_, List.mem_cons_self, fun j bit => by simp only [Nat.testBit_two_pow, decide_eq_true_eq] at bit; exact bit ▸ e ▸ loose⟩
    obtain ⟨r, m, under⟩ := fits.under x inside.fewer i (by omega) loose
    exact ⟨_, List.mem_cons_of_mem _ (List.mem_map.2 ⟨r, m, rfl⟩), under⟩

def among (a b : Nat) : Bool := a &&& b == a

theorem among_iff {a b : Nat} : among a b ↔ ∀ i, a.testBit i → b.testBit i := by
  rw [among, beq_iff_eq]
  exact ⟨fun e i h => by rw [← e, Nat.testBit_and] at h; exact (Bool.and_eq_true_iff.1 h).2, fun h => Nat.eq_of_testBit_eq fun i => by simpa using h i⟩

/-- Those whose bits hold no other's, and one of any that are equal. -/
def minimal {α : Type} : List (Nat × α) → List (Nat × α)
  | [] => []
  | a :: rest => let kept := minimal rest; if kept.any (among ·.1 a.1) then kept else a :: kept.filter (!among a.1 ·.1)

theorem minimal_subset {α : Type} {xs : List (Nat × α)} {a} (m : a ∈ minimal xs) : a ∈ xs := by
  fun_induction minimal xs <;> grind

theorem minimal_among {α : Type} {xs : List (Nat × α)} {a} (m : a ∈ xs) : ∃ b ∈ minimal xs, among b.1 a.1 := by
  induction xs with
  | nil => cases m
  | cons c rest ih =>
    simp only [minimal]; split <;> rcases List.mem_cons.1 m with rfl | m
    · exact List.any_eq_true.1 ‹_›
    · exact ih m
    · exact ⟨a, List.mem_cons_self, among_iff.2 fun _ => id⟩
    obtain ⟨b, mb, h⟩ := ih m
    by_cases e : among c.1 b.1
    · exact ⟨c, List.mem_cons_self, among_iff.2 fun i bit => among_iff.1 h i (among_iff.1 e i bit)⟩
    · exact ⟨b, by simp [mb, e], h⟩

/-- The condition h is number k, and is 0 on each line. -/
def Cone.halved (C : Cone n) (k : Nat) (h : Vec n) : Cone n :=
  let (on, above, below) := (C.rays.filter (h.dot ·.vector = 0), C.rays.filter (0 < h.dot ·.vector), C.rays.filter (h.dot ·.vector < 0))
  let pairs := (above.flatMap fun p => below.map fun q => (p.slack ||| q.slack, p.vector, q.vector)).filter fun a => !on.any (among ·.slack a.1)
  ⟨C.lines, on ++ above.map (fun p => ⟨p.vector, p.slack ||| 2 ^ k⟩) ++
    (minimal pairs).map fun a => ⟨mix (-h.dot a.2.2) a.2.1 (h.dot a.2.1) a.2.2, a.1⟩⟩

theorem Ray.Fits.between {p q : Ray n} (fp : p.Fits H k) (fq : q.Fits H k) (above : 0 < (H k).dot p.vector) (below : (H k).dot q.vector < 0) :
    Ray.Fits H (k + 1) ⟨mix (-(H k).dot q.vector) p.vector ((H k).dot p.vector) q.vector, p.slack ||| q.slack⟩ := by
  have like (i) := dot_mix (H i) (-(H k).dot q.vector) p.vector ((H k).dot p.vector) q.vector
  have new := like k
  rw [Int.neg_mul, Int.mul_comm] at new
  have old (i) := And.intro (like_mul (Int.neg_pos_of_neg below) ((H i).dot p.vector)) (like_mul above ((H i).dot q.vector))
  refine ⟨fun i _ => ?_, fun i => ?_, fp.proper.imp fun i h => by simp [h]⟩ <;>
    simp only [Nat.testBit_or, Bool.or_eq_true, fp.bits, fq.bits] <;> by_cases e : i = k
  case pos | pos => subst e; omega
  all_goals have := like i; have := old i; have := fp.inside i; have := fq.inside i; clear new; omega

theorem Cone.Fits.halved (fits : C.Fits K H k) (level : C.Level (H k)) : (C.halved k (H k)).Fits K H (k + 1) := by
  refine ⟨fun i lt => if e : i = k then e ▸ level else fits.level i (by omega), fun r m => ?_,
    fun x point tight => fits.spanned x point fun i lt => tight i (by omega), fun x inside i lt loose => ?_⟩
  · simp only [Cone.halved, List.mem_append, List.mem_map] at m
    obtain (m | ⟨p, m, rfl⟩) | ⟨a, m, rfl⟩ := m
    · simp only [List.mem_filter, decide_eq_true_eq] at m
      exact (fits.rays r m.1).tight m.2 fun _ _ => ⟨.rfl, .rfl⟩
    · simp only [List.mem_filter, decide_eq_true_eq] at m
      have fp := fits.rays p m.1
      refine ⟨fun i _ => ?_, fun i => ?_, k, by simp⟩ <;> have := fp.inside i <;> have := m.2 <;> by_cases e : k = i <;>
        simp only [Nat.testBit_or, Bool.or_eq_true, fp.bits, Nat.testBit_two_pow, decide_eq_true_eq] <;> (try subst e) <;> omega
    · have m := (List.mem_filter.1 (minimal_subset m)).1
      simp only [List.mem_flatMap, List.mem_map, List.mem_filter, decide_eq_true_eq] at m
      obtain ⟨p, mp, q, mq, rfl⟩ := m
      exact (fits.rays p mp.1).between (fits.rays q mq.1) mp.2 mq.2
  have kept {r} (m : r ∈ C.rays.filter ((H k).dot ·.vector = 0)) : r ∈ (C.halved k (H k)).rays :=
    List.mem_append_left _ (List.mem_append_left _ m)
  by_cases off : 0 < x (H k)
  · obtain ⟨p, m, under, above⟩ := fits.witness level level inside.fewer (.inl off)
    refine ⟨_, List.mem_append_left _ (List.mem_append_right _ (List.mem_map.2 ⟨p, List.mem_filter.2 ⟨m, by simp; omega⟩, rfl⟩)), fun j bit => ?_⟩
    simp only [Nat.testBit_or, Bool.or_eq_true, Nat.testBit_two_pow, decide_eq_true_eq] at bit
    exact bit.elim (under j) (· ▸ off)
  have lt : i < k := by have : i ≠ k := fun e => off (e ▸ loose); omega
  obtain ⟨r, m, under, on, -⟩ | ⟨⟨p, mp, up, above⟩, q, mq, uq, below⟩ :=
    fits.on_plane level (fits.level i lt) inside.fewer (Std.le_antisymm (Std.not_lt.1 off) (inside.2 k (by omega))) loose
  · exact ⟨r, kept (by simp [m, on]), under⟩
  have under {slack} (h : among slack (p.slack ||| q.slack)) : Under H x slack := fun j bit =>
    (by simpa using among_iff.1 h j bit : _ ∨ _).elim (up j) (uq j)
  cases old : (C.rays.filter ((H k).dot ·.vector = 0)).any (among ·.slack (p.slack ||| q.slack))
  case true => obtain ⟨r, m, h⟩ := List.any_eq_true.1 old; exact ⟨r, kept m, under h⟩
  refine Exists.elim (minimal_among (a := (p.slack ||| q.slack, p.vector, q.vector)) ?_) fun b h =>
    ⟨_, List.mem_append_right _ (List.mem_map.2 ⟨b, h.1, rfl⟩), under h.2⟩
  exact List.mem_filter.2 ⟨List.mem_flatMap.2 ⟨p, by simp [mp, above], List.mem_map.2 ⟨q, by simp [mq, below], rfl⟩⟩, by rw [old]; rfl⟩

def Cone.cut (C : Cone n) (k : Nat) (h : Vec n) : Cone n :=
  match C.lines.find? (h.dot · ≠ 0) with
  | some l => C.turned k h (comb (if 0 < h.dot l then 1 else -1) l 0 l)
  | none => C.halved k h

def cone (H : Nat → Vec n) : Nat → Cone n
  | 0 => whole n
  | k + 1 => (cone H k).cut k (H k)

theorem cone_fits (K : Type) [OrderedField K] (H : Nat → Vec n) : ∀ k, (cone H k).Fits K H k
  | 0 => whole_fits
  | k + 1 => by
    have fits := cone_fits K H k
    rw [cone, Cone.cut]; split <;> rename_i found
    · have ne := List.find?_some found
      refine fits.turned (fun i lt => by simp [dot_comb, fits.level i lt _ (List.mem_of_find?_eq_some found)]) ?_
      rw [decide_eq_true_eq] at ne
      rw [dot_comb]; split <;> omega
    · exact fits.halved fun l m => by simpa using List.find?_eq_none.1 found l m

/-! ## The signs of a linear function -/

/-- `seen` has the slack of the rays so far on which g is 0. -/
def scan (g : Vec n) (strict : Nat) (negative positive : Bool) (seen : Nat) : List (Ray n) → Signs
  | [] => ⟨negative, negative && positive || among strict seen, positive⟩
  | r :: rest =>
    let a := g.dot r.vector
    if a < 0 then if positive then .any else scan g strict true false seen rest
    else if 0 < a then if negative then .any else scan g strict false true seen rest
    else scan g strict negative positive (seen ||| r.slack) rest

theorem scan_holds {g : Vec n} {strict negative positive seen rays} {y : K} :
    let below := negative = true ∨ ∃ r ∈ rays, g.dot r.vector < 0
    let above := positive = true ∨ ∃ r ∈ rays, 0 < g.dot r.vector
    (y < 0 → below) → (0 < y → above) → (y = 0 → below ∧ above ∨
      ∀ i, strict.testBit i → seen.testBit i ∨ ∃ r ∈ rays, g.dot r.vector = 0 ∧ r.slack.testBit i) →
    (scan g strict negative positive seen rays).Hold y := by
  fun_induction scan g strict negative positive seen rays
  case case1 => simp +contextual [Signs.hold_iff, among_iff]
  case case2 | case4 => exact fun _ _ _ => Signs.hold_any
  all_goals
    rename_i ih
    simp only [List.mem_cons, exists_eq_or_imp, Nat.testBit_or, Bool.or_eq_true] at ih ⊢
    intro a b c
    refine ih (fun h => ?_) (fun h => ?_) (fun h => (c h).imp ?_ fun each i bit => ?_) <;> clear ih
    · have := a h; clear a b c h; grind
    · have := b h; clear a b c h; grind
    · clear a b c h; grind
    · have := each i bit; clear a b c h each; grind

/-- `strict` has the conditions that are above 0, as bits. -/
def Cone.signs (C : Cone n) (strict : Nat) (g : Vec n) : Signs :=
  if C.lines.all (g.dot · = 0) then scan g strict false false 0 C.rays else .any

theorem Cone.Fits.signs (fits : C.Fits K H k) (inside : Inside H k x) {strict : Nat} (above : ∀ i, strict.testBit i → i < k ∧ 0 < x (H i))
    (g : Vec n) : (C.signs strict g).Hold (x g) := by
  unfold Cone.signs; split
  case isFalse => exact Signs.hold_any
  have level : C.Level g := fun l m => of_decide_eq_true (List.all_eq_true.1 ‹_› l m)
  refine scan_holds (fun h => .inr ?_) (fun h => .inr ?_) fun zero => Classical.or_iff_not_imp_left.2 fun no i bit => .inr ?_
  · have opposite : C.Level (comb (-1) g 0 g) := fun l m => by simp [comb_dot, level l m]
    refine (fits.witness opposite opposite inside (.inl ?_)).imp fun r h => ⟨h.1, by have := h.2.2; rw [comb_dot] at this; omega⟩
    rw [inside.1, cast_zero, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero]
    exact OrderedRing.mul_pos_of_neg_of_neg ((cast_like _).2.2 (by decide)) h
  · exact (fits.witness level level inside (.inl h)).imp fun r h => ⟨h.1, by omega⟩
  obtain ⟨r, m, -, on, loose⟩ | ⟨⟨p, mp, -, hp⟩, q, mq, -, hq⟩ := fits.on_plane level (fits.level i (above i bit).1) inside zero (above i bit).2
  · exact ⟨r, m, on, ((fits.rays r m).bits i).2 ⟨(above i bit).1, loose⟩⟩
  · exact (no ⟨.inr ⟨q, mq, hq⟩, .inr ⟨p, mp, hp⟩⟩).elim

end ExactRetarget.Checker.Rays

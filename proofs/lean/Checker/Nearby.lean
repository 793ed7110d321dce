import Checker.Guard

/-! # Limits along a ray, in any ordered field; and terms that keep their signs near a rational point -/

namespace ExactRetarget.Checker.Nearby

open Spec Linear Shape
open Lean.Grind hiding of_decide_eq_true not_and not_or

variable {K : Type} [OrderedField K] {d f w : Nat} {L : Bool} {Q R : K → Prop} {g h : K → K} {a b : K}

/-- It holds of every small enough t above 0. -/
def Soon (Q : K → Prop) : Prop := ∃ δ : K, 0 < δ ∧ ∀ t, 0 < t → t < δ → Q t

theorem Soon.always (h : ∀ t, 0 < t → Q t) : Soon Q := ⟨1, by grind, fun t p _ => h t p⟩

theorem Soon.imp (h : Soon Q) (k : ∀ t, Q t → R t) : Soon R := let ⟨δ, p, h⟩ := h; ⟨δ, p, fun t a b => k t (h t a b)⟩

theorem Soon.and (h : Soon Q) (k : Soon R) : Soon fun t => Q t ∧ R t := by
  obtain ⟨δ, p, h⟩ := h
  obtain ⟨ε, q, k⟩ := k
  by_cases lt : δ < ε
  · exact ⟨δ, p, fun t a b => ⟨h t a b, k t a (Std.lt_trans b lt)⟩⟩
  · exact ⟨ε, q, fun t a b => ⟨h t a (Std.lt_of_lt_of_le b (Std.not_lt.1 lt)), k t a b⟩⟩

theorem half {x : K} (h : 0 < x) : ∃ y, 0 < y ∧ y + y = x := ⟨x / 2, by grind, by grind⟩

theorem Soon.some (h : Soon Q) : ∃ t, Q t :=
  let ⟨_, p, h⟩ := h; let ⟨t, q, e⟩ := half p; ⟨t, h t q (by clear h; grind)⟩

theorem Soon.all {α : Type} {Q : α → K → Prop} {xs : List α} (h : ∀ x ∈ xs, Soon (Q x)) : Soon fun t => ∀ x ∈ xs, Q x t := by
  induction xs with
  | nil => exact .always fun _ _ => nofun
  | cons x rest ih =>
    rw [List.forall_mem_cons] at h
    exact (h.1.and (ih h.2)).imp fun t h => (List.forall_mem_cons (p := (Q · t))).2 h

theorem Soon.each {Q : Fin d → K → Prop} (h : ∀ i, Soon (Q i)) : Soon fun t => ∀ i, Q i t :=
  (Soon.all (xs := List.finRange d) fun i _ => h i).imp fun _ h i => h i (List.mem_finRange i)

/-- g(t) tends to a. -/
def Limit (g : K → K) (a : K) : Prop := ∀ ε, 0 < ε → Soon fun t => a - ε < g t ∧ g t < a + ε

theorem Limit.const : Limit (fun _ => a) a := fun _ _ => .always (by grind)

theorem Limit.small : Limit (fun t : K => t) 0 := fun ε p => ⟨ε, p, by grind⟩

theorem Limit.between (l : Limit g a) {low high} (above : low < a) (below : a < high) : Soon fun t => low < g t ∧ g t < high :=
  ((l (a - low) (by grind)).and (l (high - a) (by grind))).imp (by clear l; grind)

theorem Limit.add (l : Limit g a) (m : Limit h b) : Limit (fun t => g t + h t) (a + b) := fun _ p =>
  let ⟨δ, q, e⟩ := half p; ((l δ q).and (m δ q)).imp (by clear l m; grind)

theorem Limit.max (l : Limit g a) (m : Limit h b) : Limit (fun t => greatest [g t, h t]) (greatest [a, b]) := fun ε p =>
  ((l ε p).and (m ε p)).imp (by clear l m; simp only [greatest, List.foldl]; grind)

theorem mul_small {x y δ M : K} (hx : -δ < x ∧ x < δ) (hy : -M < y ∧ y < M) : -(δ * M) < x * y ∧ x * y < δ * M := by
  have a := OrderedRing.mul_pos (a := δ - x) (b := M - y) (by grind) (by grind)
  have b := OrderedRing.mul_pos (a := δ + x) (b := M + y) (by grind) (by grind)
  have c := OrderedRing.mul_pos (a := δ - x) (b := M + y) (by grind) (by grind)
  have e := OrderedRing.mul_pos (a := δ + x) (b := M - y) (by grind) (by grind)
  grind

theorem Limit.vanishing (l : Limit g 0) (m : Limit h b) : Limit (fun t => g t * h t) 0 := by
  intro ε p
  obtain ⟨M, big⟩ : ∃ M, -M < b ∧ b < M := by
    by_cases b < 0
    · exact ⟨1 - b, by clear l m; grind⟩
    · exact ⟨1 + b, by clear l m; grind⟩
  have positive : 0 < M := by clear l m; grind
  have e : ε * M⁻¹ * M = ε := by rw [Semiring.mul_assoc, Field.inv_mul_cancel (Std.ne_of_lt positive).symm, Semiring.mul_one]
  have q := OrderedRing.mul_pos p (Field.IsOrdered.inv_pos_iff.2 positive)
  generalize ε * M⁻¹ = δ at e q
  refine ((l δ q).and (m.between big.1 big.2)).imp fun t k => ?_
  clear l m
  have := mul_small (x := g t) (δ := δ) (by grind) k.2
  grind

theorem Limit.cast (l : Limit g a) (same : ∀ t, g t = h t) (e : a = b) : Limit h b := funext same ▸ e ▸ l

theorem Limit.mul (l : Limit g a) (m : Limit h b) : Limit (fun t => g t * h t) (a * b) := by
  have near {g a} (l : Limit g a) : Limit (fun t => g t + -a) (0 : K) := (l.add .const).cast (fun _ => rfl) (AddCommGroup.add_neg_cancel _)
  have := (((near l).vanishing m).add ((near m).vanishing (.const (a := a)))).add (.const (a := a * b))
  exact this.cast (by clear this near l m; grind) (by clear this near l m; grind)

theorem Limit.sign (l : Limit g a) (ne : a ≠ 0) (s : Signs) : Soon fun t => s.Hold (g t) ↔ s.Hold a := by
  by_cases p : 0 < a
  · exact (l a p).imp (by clear l; grind [Signs.Hold])
  · exact (l (-a) (by clear l; grind)).imp (by clear l; grind [Signs.Hold])

theorem Limit.ne (l : Limit g a) (ne : a ≠ b) : Soon fun t => g t ≠ b := by
  by_cases p : b < a
  · exact (l (a - b) (by clear l; grind)).imp (by clear l; grind)
  · exact (l (b - a) (by clear l; grind)).imp (by clear l; grind)

theorem Limit.inv_positive (l : Limit g a) (positive : 0 < a) : Limit (fun t => (g t)⁻¹) a⁻¹ := by
  intro ε p
  have one := Field.inv_mul_cancel (Std.ne_of_lt positive).symm
  have gain := OrderedRing.mul_pos p positive
  generalize a⁻¹ = c at one
  have low := ((Limit.const (a := c - ε)).mul l) (ε * a) gain
  have high := ((Limit.const (a := c + ε)).mul l) (ε * a) gain
  refine ((low.and high).and (l a positive)).imp fun t k => ?_
  clear low high l
  have above : 0 < g t := by grind
  have inverse := Field.mul_inv_cancel (Std.ne_of_lt above).symm
  have x := OrderedRing.mul_pos (a := 1 - (c - ε) * g t) (by grind) (Field.IsOrdered.inv_pos_iff.2 above)
  have y := OrderedRing.mul_pos (a := (c + ε) * g t - 1) (by grind) (Field.IsOrdered.inv_pos_iff.2 above)
  dsimp only
  generalize (g t)⁻¹ = z at inverse x y ⊢
  rw [show (1 - (c - ε) * g t) * z = z - (c - ε) by clear k x y; grind] at x
  rw [show ((c + ε) * g t - 1) * z = c + ε - z by clear k x y; grind] at y
  clear k one inverse; grind

theorem Limit.inv (l : Limit g a) (ne : a ≠ 0) : Limit (fun t => (g t)⁻¹) a⁻¹ := by
  by_cases p : 0 < a
  · exact l.inv_positive p
  have flip (x : K) : -1 * (-1 * x)⁻¹ = x⁻¹ := by clear l; grind
  exact ((Limit.const (a := -1)).mul (((Limit.const (a := -1)).mul l).inv_positive (by clear l flip; grind))).cast (fun _ => flip _) (flip _)

theorem Limit.dot {q : K → Point K d} {p : Point K d} (l : ∀ i, Limit (q · i) (p i)) (x : Point Rat d) : Limit (fun t => dot x (q t)) (dot x p) := by
  simp only [dot_sum]
  induction List.finRange d with
  | nil => exact .const
  | cons i _ ih => exact (Limit.const.mul (l i)).add ih

/-! ## A ray that leaves each of some hyperplanes -/

def ray (p u : Point K d) (t : K) : Point K d := fun i => p i + t * u i

theorem ray_limit (p u : Point K d) (i) : Limit (ray p u · i) (p i) :=
  (Limit.const.add (Limit.small.mul .const)).cast (fun _ => rfl) (by grind)

theorem dot_ray (x : Point Rat d) (p u : Point K d) (t) : dot x (ray p u t) = dot x p + t * dot x u := by
  simp only [dot_sum, ray]
  induction List.finRange d <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem ray_leaves {x : Point Rat d} {p u : Point K d} {c} (h : dot x p ≠ c ∨ dot x u ≠ 0) : Soon fun t => dot x (ray p u t) ≠ c := by
  by_cases e : dot x p = c
  · refine .always fun t positive same => ?_
    rw [dot_ray] at same
    have := Field.mul_inv_cancel (h.resolve_left (· e))
    have : t = 0 := by grind
    grind
  · exact (Limit.dot (ray_limit p u) x).ne e

theorem exists_across (xs : List (Point Rat d)) (proper : ∀ x ∈ xs, ∃ i, x i ≠ 0) : ∃ u : Point K d, ∀ x ∈ xs, dot x u ≠ 0 := by
  induction xs with
  | nil => exact ⟨fun _ => 0, nofun⟩
  | cons x rest ih =>
    rw [List.forall_mem_cons] at proper
    obtain ⟨u, across⟩ := ih proper.2
    obtain ⟨i, ne⟩ := proper.1
    have moves : dot x (Point.embed fun j => if j = i then 1 else 0 : Point K d) ≠ 0 := by
      have := dot_unit (K := K) i x.embed
      rw [show dot x (Point.embed fun j => if j = i then 1 else 0 : Point K d) = dot (fun j => if j = i then 1 else 0) x.embed by
        simp only [dot, Point.embed, CommSemiring.mul_comm], this, Point.embed, ← embed_zero, Ne, embed_inj]
      exact ne
    obtain ⟨t, h⟩ := ((ray_leaves (p := u) (c := 0) (.inr moves)).and (Soon.all fun y m => ray_leaves (.inl (across y m)))).some
    exact ⟨_, List.forall_mem_cons.2 h⟩

/-! ## Terms near a point -/

variable [Exp K]

theorem Limit.exp (laws : ExpLaws K) (l : Limit g a) : Limit (fun t => exp (g t)) (exp a) := by
  intro ε p
  have reflects {x y : K} (h : Exp.exp x < Exp.exp y) : x < y := Std.not_le.1 fun le => Std.not_lt.2 (exp_rises laws le) h
  have positive := exp_positive laws a
  obtain ⟨low, above, close, below⟩ : ∃ low, 0 < low ∧ Exp.exp a - ε ≤ low ∧ low < Exp.exp a := by
    clear l reflects
    obtain ⟨y, _, _⟩ := half positive
    by_cases ε < y
    · exact ⟨Exp.exp a - ε, by grind⟩
    · exact ⟨y, by grind⟩
  have lo := laws.exp_log low above
  have hi := laws.exp_log (Exp.exp a + ε) (by clear l reflects; grind)
  refine (l.between (reflects (lo.symm ▸ below)) (high := log (Exp.exp a + ε)) (reflects (by clear l reflects; grind))).imp fun t k => ?_
  exact ⟨Std.lt_of_le_of_lt close (lo ▸ exp_strict laws k.1), hi ▸ exp_strict laws k.2⟩

theorem Limit.log (laws : ExpLaws K) (l : Limit g a) (positive : 0 < a) : Limit (fun t => log (g t)) (log a) := by
  intro ε p
  have reflects {x y : K} (h : Exp.exp x < Exp.exp y) : x < y := Std.not_le.1 fun le => Std.not_lt.2 (exp_rises laws le) h
  have low := exp_strict laws (x := Exp.log a - ε) (y := Exp.log a) (by clear l reflects; grind)
  have high := exp_strict laws (x := Exp.log a) (y := Exp.log a + ε) (by clear l reflects; grind)
  rw [laws.exp_log a positive] at low high
  refine (l.between low high).imp fun t k => ?_
  have e := laws.exp_log (g t) (Std.lt_trans (exp_positive laws _) k.1)
  exact ⟨reflects (e.symm ▸ k.1), reflects (e.symm ▸ k.2)⟩

/-- The term at a rational point, if it is continuous there. -/
def valueAt (p : Point Rat w) : Form w L → Option (Form 0 L)
  | .number q => some (.number q)
  | .coordinate i => some (.number (p i))
  | .add c x rest => do some (((← valueAt p x).scale c).plus (← valueAt p rest))
  | .mul x y => do some ((← valueAt p x).times (← valueAt p y))
  | .max x y => do some ((← valueAt p x).maximum (← valueAt p y))
  | .inverse x => (valueAt p x).bind fun y => if y.evident.zero then none else some y.reciprocal
  | .exp h x => (valueAt p x).map (·.exponential h)
  | .log h x => (valueAt p x).bind fun y => if y.evident.isPositive then some (y.logarithm h) else none

variable {laws : L → ExpLaws K} {q : K → Point K w} {p : Point Rat w}

theorem nonzero {y : Form 0 L} (h : ¬y.evident.zero) : y.value ⟨Fin.elim0, laws⟩ ≠ (0 : K) :=
  fun e => h ((Signs.hold_iff.1 Form.hold_evident).2.1 e)

theorem valueAt_limit (l : ∀ i, Limit (q · i) (embed (p i))) {x : Form w L} {y} (h : valueAt p x = some y) :
    Limit (fun t => x.value ⟨q t, laws⟩) (y.value ⟨Fin.elim0, laws⟩) := by
  induction x generalizing y <;>
    simp only [valueAt, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, Option.map_eq_some_iff,
      Option.ite_none_left_eq_some, Option.ite_none_right_eq_some] at h
  case number => exact h ▸ .const
  case coordinate => exact h ▸ l _
  case add x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [Form.value_plus, Form.value_scale]; exact (Limit.const.mul (x a)).add (y b)
  case mul x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [Form.value_times]; exact (x a).mul (y b)
  case max x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [Form.value_maximum]; exact (x a).max (y b)
  case inverse x => obtain ⟨_, a, ne, rfl⟩ := h; rw [Form.value_reciprocal]; exact (x a).inv (nonzero ne)
  case exp lawful _ x => obtain ⟨_, a, rfl⟩ := h; rw [Form.value_exponential]; exact (x a).exp (laws lawful)
  case log lawful _ x =>
    obtain ⟨_, a, positive, rfl⟩ := h; rw [Form.value_logarithm]; exact (x a).log (laws lawful) (Form.hold_evident.pos positive)

/-- Whether the term has one of these signs throughout a neighbourhood of the point, or has none of them there. -/
def answer (p : Point Rat w) (s : Signs) (x : Form w L) : Option Bool :=
  if let .number c := x then some (s.has c) else (valueAt p x).bind fun y =>
    let k := y.evident
    if k.zero then none else if k.within s then some true else if k.within (Fork.others s) then some false else none

theorem answer_soon (l : ∀ i, Limit (q · i) (embed (p i))) {s} {x : Form w L} {b} (h : answer p s x = some b) :
    Soon fun t => s.Hold (x.value ⟨q t, laws⟩) ↔ b := by
  unfold answer at h; split at h
  · cases h; exact .always fun _ _ => Signs.hold_embed ..
  obtain ⟨y, found, h⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨ne, h⟩ := Option.ite_none_left_eq_some.1 h
  refine ((valueAt_limit (laws := laws) l found).sign (nonzero ne) s).imp fun t same => same.trans ?_
  split at h
  · cases h; exact iff_of_true (Form.hold_evident.within ‹_›) rfl
  split at h <;> cases h
  exact iff_of_false (Fork.hold_others.1 (Form.hold_evident.within ‹_›)) nofun

/-- The result, if it is the same throughout a neighbourhood of the point. -/
def near {α : Type} (p : Point Rat w) : Fork w L α → Option α
  | .leaf a => some a
  | .stuck => none
  | .ask s x next => (answer p s x).bind fun b => near p (next b)

theorem near_soon {α : Type} (l : ∀ i, Limit (q · i) (embed (p i))) {fork : Fork w L α} {a} (h : near p fork = some a) :
    Soon fun t => fork.Gives ⟨q t, laws⟩ a := by
  induction fork with
  | leaf => exact .always fun _ _ => Option.some.inj h
  | stuck => cases h
  | ask s x next ih =>
    obtain ⟨b, found, h⟩ := Option.bind_eq_some_iff.1 h
    refine ((answer_soon (laws := laws) l found).and (ih b h)).imp fun t k => ?_
    cases b
    · exact .inr ⟨by simpa using k.1, k.2⟩
    · exact .inl ⟨k.1.2 rfl, k.2⟩

end ExactRetarget.Checker.Nearby

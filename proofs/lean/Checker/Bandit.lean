import Checker.Unfold

/-! # The bandit, run on terms. A chance depends only on the set of pulled arms, so each trial is one table. -/

namespace ExactRetarget.Checker.Linear

open Spec Fork Form Shape

variable {K : Type} [OrderedField K] [Exp K] {d f n w : Nat} {L : Bool} {θ : Place K w L} {α : Type}

inductive Table (α : Type) | entry (a : α) | fork (unpulled pulled : Table α)

def Table.of (value : List (Fin n) → α) : List (Fin n) → Table α
  | [] => .entry (value [])
  | i :: arms => .fork (of value arms) (of (fun rest => value (i :: rest)) arms)

def Table.get (pulled : List (Fin n)) : Table α → List (Fin n) → α
  | .entry a, _ => a
  | .fork no yes, i :: arms => if i ∈ pulled then yes.get pulled arms else no.get pulled arms
  | .fork no _, [] => no.get pulled []

theorem Table.get_of (value : List (Fin n) → α) (pulled arms) :
    (Table.of value arms).get pulled arms = value (arms.filter (· ∈ pulled)) := by
  induction arms generalizing value with
  | nil => rfl
  | cons i arms ih => by_cases h : i ∈ pulled <;> simp [Table.of, Table.get, h, ih]

def average (xs : List α) (g : α → Form w L) : Form w L := (summed (xs.map g)).scale (xs.length : Rat)⁻¹

theorem value_average (xs : List α) {g : α → K} {F : α → Form w L} (h : ∀ x, (F x).value θ = g x) :
    (average xs F).value θ = mean xs g := by
  simp [mean, average, value_scale, value_summed, Function.comp_def, h, Interval.embed_inv, Lean.Grind.Field.div_eq_mul_inv,
    Lean.Grind.CommSemiring.mul_comm]

def chances (b : Bandit f) (X : Fin n → Bool) (best : Table (List (Fin n))) (ε : Form w L) : Nat → Table (Form w L)
  | 0 => .of (fun pulled => average (best.get pulled (List.finRange n)) fun i => .number (if X i then 1 else 0)) (List.finRange n)
  | left + 1 =>
    let arms := List.finRange n
    let later := chances b X best ε left
    .of (fun pulled => average (best.get pulled arms) fun drawn =>
      let pull (i : Fin n) := later.get (i :: pulled) arms
      (((Form.number 1).minus ε).times (pull drawn)).plus
        (ε.times (average (arms.filter fun i => !b.others || i != drawn || n == 1) pull))) arms

theorem value_chances (b : Bandit f) (X : Choice d → Bool) {C : List (Choice d)} {p v} {best : Table _} {ε : Form w L}
    (rate : ε.value θ = b.epsilon.elim embed v)
    (chooses : ∀ pulled listed, (∀ i, i ∈ listed ↔ i ∈ pulled) → best.get listed (List.finRange C.length) = greedy C p pulled) (left) :
    ∀ pulled listed, (∀ i, i ∈ listed ↔ i ∈ pulled) →
      ((chances b (X C[·]) best ε left).get listed (List.finRange C.length)).value θ = b.chance X C p v left pulled := by
  induction left <;> intro pulled listed same <;> simp only [Bandit.chance, chances, Table.get_of] <;>
    rw [chooses pulled _ (by simp [same])] <;> refine value_average _ fun drawn => ?_
  case zero => split <;> simp [value]
  case succ left ih =>
    have pull (i) := ih (i :: pulled) (i :: (List.finRange C.length).filter (· ∈ listed)) (by simp [same])
    rw [value_plus, value_times, value_times, value_average _ pull, pull, value_minus, rate, value, embed_one]

/-- A value for each arm, unpulled and pulled. -/
def Twice (α : Type) (n : Nat) := Vector (α × α) n

def Twice.of (g : Fin n × Bool → α) : Twice α n := Vector.ofFn fun i => (g (i, false), g (i, true))

def Twice.get (t : Twice α n) (i : Fin n × Bool) : α := if i.2 then (Vector.get t i.1).2 else (Vector.get t i.1).1

theorem Twice.get_of (g : Fin n × Bool → α) (i) : (Twice.of g).get i = g i := by
  obtain ⟨i, _ | _⟩ := i <;> simp [Twice.of, Twice.get, Vector.get] <;> rfl

/-- Those that pass the test. -/
def passing (g : α → Fork w L Bool) : List α → Fork w L (List α)
  | [] => pure []
  | a :: rest => do let b ← g a; let others ← passing g rest; return if b then a :: others else others

theorem passing_gives {g : α → Fork w L Bool} {xs ys} (h : (passing g xs).Gives θ ys) {holds : α → Prop}
    (each : ∀ a b, (g a).Gives θ b → (b ↔ holds a)) (a) : a ∈ ys ↔ a ∈ xs ∧ holds a := by
  induction xs generalizing ys with
  | nil => cases h; simp
  | cons x rest ih =>
    simp only [passing, gives_bind, gives_pure] at h
    obtain ⟨b, first, _, others, rfl⟩ := h
    have := each _ _ first; have := ih others
    clear ih each first others; grind

/-- It asks for the whole order of the estimates: of each arm, pulled or not. -/
def chanceFork (x : Fin (d + f) → Form w L) (b : Bandit f) (C : List (Choice d)) : Fork w L ((Choice d → Bool) → Form w L) :=
  let arms := List.finRange C.length
  let estimate (i : Fin C.length × Bool) : Form w L := if i.2 then (unknown x C[i.1]).utility else .number C[i.1].mark
  let all := arms.flatMap fun i => [(i, false), (i, true)]
  if C.length ≤ 12 ∧ 2 ^ C.length * b.trials ≤ 100000 then do
    let below ← passing (fun (i, j) => test .above ((estimate j).minus (estimate i))) (all.flatMap fun i => all.map (i, ·))
    let beaten := Twice.of fun i => Twice.of fun j => decide ((i, j) ∈ below)
    let best := Table.of (fun pulled => arms.filter fun i => ∀ j, !(beaten.get (i, i ∈ pulled)).get (j, j ∈ pulled)) arms
    return fun X => (chances b (X C[·]) best (b.epsilon.elim .number (x <| ·.natAdd d)) b.trials).get [] arms
  else stuck

theorem chanceFork_gives {x : Fin (d + f) → Form w L} {p v} (reads : Reads θ x p v) {b C chance} (h : (chanceFork x b C).Gives θ chance)
    (X) : (chance X).value θ = b.chance X C p v b.trials [] := by
  unfold chanceFork at h
  dsimp only at h
  split at h
  case isFalse => cases h
  obtain ⟨below, asked, rfl⟩ := gives_bind.1 h
  refine value_chances b X ?_ (fun pulled listed same => ?_) _ [] [] fun _ => .rfl
  · cases b.epsilon; rfl; exact (congrFun reads _).trans (by simp [Point.extend])
  have utility (o) : (unknown x o).utility.value θ = dot o.vector p := congrArg Seen.utility (unknown_at reads o)
  have listed (i : Fin C.length × Bool) : i ∈ (List.finRange C.length).flatMap fun i => [(i, false), (i, true)] :=
    List.mem_flatMap.2 ⟨i.1, List.mem_finRange _, by obtain ⟨_, _ | _⟩ := i <;> simp⟩
  rw [Table.get_of]
  refine List.filter_congr fun i _ => decide_eq_decide.2 (forall_congr' fun j => ?_)
  rw [Twice.get_of, Twice.get_of, Bool.not_eq_true', decide_eq_false_iff_not, passing_gives asked fun _ _ => test_gives, and_iff_right (List.mem_flatMap.2 ⟨_, listed _, List.mem_map_of_mem (listed _)⟩)]
  simp only [above_iff, value_minus, Lean.Grind.OrderedAdd.sub_pos_iff, Std.not_lt, apply_ite (value θ), utility, value,
    List.mem_filter, List.mem_finRange, true_and, decide_eq_true_eq, same]

/-! ## Any rule -/

variable {P : Problem d f} {x : Fin (d + f) → Form w L} {p : Point K d} {v : Point K f}

/-- f(A) and f(B). -/
noncomputable def shares (P : Problem d f) (v : Point K f) (p : Point K d) : K × K :=
  let C := P.options
  match P.rule with
  | .score a b => (a.value (C.filter (·.inA)) C p v [], b.value (C.filter (·.inB)) C p v [])
  | .bandit b => (b.chance (·.inA) C p v b.trials [], b.chance (·.inB) C p v b.trials [])
  | _ => (0, 0)

/-- f(A) − f(B). -/
def leadFork (P : Problem d f) (x : Fin (d + f) → Form w L) : Fork w L (Form w L) :=
  let C := P.options
  match P.rule with
  | .score a b => do return (← unfoldOn x (C.filter (·.inA)) C a).minus (← unfoldOn x (C.filter (·.inB)) C b)
  | .bandit b => do let chance ← chanceFork x b C; return (chance (·.inA)).minus (chance (·.inB))
  | _ => stuck

theorem leadFork_gives (reads : Reads θ x p v) {F} (h : (leadFork P x).Gives θ F) : F.value θ = (shares P v p).1 - (shares P v p).2 := by
  unfold leadFork at h
  dsimp only at h
  split at h <;> rename_i rule
  · simp only [gives_bind] at h
    obtain ⟨_, a, _, b, rfl⟩ := h
    simp only [shares, rule, value_minus, unfoldOn_value reads a, unfoldOn_value reads b]
  · obtain ⟨_, a, rfl⟩ := gives_bind.1 h
    simp only [shares, rule, value_minus, chanceFork_gives reads a]
  · cases h

end Linear

open Spec Linear Fork

variable {K : Type} [OrderedField K] [Exp K] {d f w : Nat} {L : Bool} {θ : Place K w L} {P : Problem d f}

noncomputable def who (P : Problem d f) (v : Point K f) (p : Point K d) : Winner :=
  let C := P.options
  match P.rule with
  | .score a b => winner (a.value (C.filter (·.inA)) C p v []) (b.value (C.filter (·.inB)) C p v [])
  | .bandit b => winner (b.chance (·.inA) C p v b.trials []) (b.chance (·.inB) C p v b.trials [])
  | .tree seen => seen.follow p v
  | _ => .tie

def ruleFork (P : Problem d f) (x : Fin (d + f) → Form w L) : Fork w L Winner :=
  if let .tree seen := P.rule then treeFork x seen else do winnerOf (← leadFork P x) (.number 0)

omit [Exp K] in
theorem winner_sub (a b : K) : winner (a - b) (embed 0) = winner a b := by rw [embed_zero]; grind [winner]

theorem ruleFork_gives {x p v result} (reads : Reads θ x p v) (h : (ruleFork P x).Gives θ result) : who P v p = result := by
  unfold ruleFork at h
  split at h
  · simpa only [who, *] using treeFork_gives reads h
  rename_i notTree
  obtain ⟨_, a, b⟩ := gives_bind.1 h
  rw [← winnerOf_gives b, leadFork_gives reads a, Form.value, winner_sub]
  cases e : P.rule <;> simp only [who, shares, e]
  case tree => exact (notTree _ e).elim
  all_goals simp [winner, Std.lt_irrefl]

end ExactRetarget.Checker

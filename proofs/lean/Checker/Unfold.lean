import Checker.Linear
import Checker.Scenes

/-! # Scores, trees and conditions, run on unknown coordinates -/

namespace ExactRetarget.Checker.Linear

open Spec Signs Shape Fork
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {w d f : Nat} {θ : Point K w} {α : Type}

def test (s : Signs) (F : Form w) : Fork w Bool := .ask s F pure

theorem gives_test {s F b} : (test s F).Gives θ b ↔ (b ↔ s.Hold (F.value θ)) := by cases b <;> simp [test, Gives]

def larger (F G : Form w) : Fork w (Form w) := .ask above (G.sub F) fun b => pure (if b then G else F)

def largest : List (Form w) → Fork w (Form w)
  | [] => pure (.number 0)
  | F :: rest => go F rest
where go (F : Form w) : List (Form w) → Fork w (Form w)
  | [] => pure F
  | G :: rest => do go (← larger F G) rest

theorem largest_value {Fs : List (Form w)} {R} (h : (largest Fs).Gives θ R) : R.value θ = greatest (Fs.map (·.value θ)) := by
  obtain _ | ⟨F, rest⟩ := Fs
  · cases h; simp [Form.value_number, greatest]
  simp only [largest, greatest, List.map] at h ⊢
  induction rest generalizing F with
  | nil => cases h; rfl
  | cons G rest ih =>
    obtain ⟨M, a, b⟩ := gives_bind.1 h
    rw [ih M b, List.map, List.foldl]; congr 1
    simp [larger, Gives, Form.value_sub, Hold, above] at a
    clear ih h b; grind

def smallest (Fs : List (Form w)) : Fork w (Form w) := do return (← largest (Fs.map (·.scale (-1)))).scale (-1)

theorem smallest_value {Fs : List (Form w)} {R} (h : (smallest Fs).Gives θ R) : R.value θ = least (Fs.map (·.value θ)) := by
  obtain ⟨M, a, rfl⟩ := gives_bind.1 h
  simp [Form.value_scale, largest_value a, least, Function.comp_def, embed_neg, Ring.neg_mul, Semiring.one_mul]

def forEach (g : α → Fork w (Form w)) : List α → Fork w (List (Form w))
  | [] => pure []
  | a :: rest => do return (← g a) :: (← forEach g rest)

theorem forEach_values {g : α → Fork w (Form w)} {xs Fs} (h : (forEach g xs).Gives θ Fs) {value : α → K}
    (each : ∀ a F, (g a).Gives θ F → F.value θ = value a) : Fs.map (·.value θ) = xs.map value := by
  induction xs generalizing Fs with
  | nil => cases h; rfl
  | cons a rest ih =>
    simp only [forEach, gives_bind, gives_pure] at h
    obtain ⟨_, a, _, b, rfl⟩ := h
    simp [each _ _ a, ih b]

/-- An option whose utility is a form. -/
structure Unknown (w : Nat) where
  utility : Form w
  (weight mark : Rat)

noncomputable def Unknown.at (θ : Point K w) (o : Unknown w) : Seen K := ⟨o.utility.value θ, embed o.weight, embed o.mark⟩

def Form.coordinate (i : Fin w) : Form w := .of (fun j => if j = i then 1 else 0) 0

theorem Form.value_coordinate (i : Fin w) : (Form.coordinate i).value θ = θ i := by
  have picks (l : List (Fin w)) (h : l.Nodup) : (l.map fun j => embed (if j = i then 1 else 0) * θ j).sum = if i ∈ l then θ i else 0 := by
    induction l with
    | nil => rfl
    | cons j rest ih =>
      rw [List.nodup_cons] at h
      by_cases e : j = i <;> simp_all [Semiring.one_mul, Semiring.zero_mul, Semiring.add_zero, AddCommMonoid.zero_add, eq_comm (a := i)]
  rw [coordinate, value_of, dot_sum, picks _ (List.nodup_finRange w)]; simp [Semiring.add_zero]

def unfold (sets : SetName → List (Unknown w)) (visiting : List (Unknown w)) : Score w → Fork w (Form w)
  | .number q => pure (.number q)
  | .outcome i => pure (.coordinate i)
  | .utility k => pure ((visiting[k]?.map (·.utility)).getD (.number 0))
  | .mark k => pure (.number ((visiting[k]?.map (·.mark)).getD 0))
  | .add x y => do return (← unfold sets visiting x).add (← unfold sets visiting y)
  | .sub x y => do return (← unfold sets visiting x).sub (← unfold sets visiting y)
  | .mul x y => do
    let F ← unfold sets visiting x
    let G ← unfold sets visiting y
    if F.constant then pure (G.scale F.c) else if G.constant then pure (F.scale G.c) else stuck
  | .div x y => do
    let F ← unfold sets visiting x
    let G ← unfold sets visiting y
    if G.constant then pure (F.scale (1 / G.c)) else stuck
  | .pow x y => do
    let F ← unfold sets visiting x
    match natural y with
    | some n => if F.constant ∧ n ≤ 10000 then pure (.number (F.c ^ (n : Int))) else stuck
    | none => stuck
  | .exp _ | .log _ => stuck
  | .max x y => do largest [← unfold sets visiting x, ← unfold sets visiting y]
  | .min x y => do smallest [← unfold sets visiting x, ← unfold sets visiting y]
  | .compare s x y => do
    return .number (if ← test s ((← unfold sets visiting x).sub (← unfold sets visiting y)) then 1 else 0)
  | .ite t yes no => do
    if ← test (weak true true) (← unfold sets visiting t) then unfold sets visiting no else unfold sets visiting yes
  | .sum s body => do
    return (← forEach (fun o => do return (← unfold sets (o :: visiting) body).scale o.weight) (sets s)).foldr .add (.number 0)
  | .greatest s body => do largest (← forEach (fun o => unfold sets (o :: visiting) body) (sets s))
  | .least s body => do smallest (← forEach (fun o => unfold sets (o :: visiting) body) (sets s))

variable [Exp K]

theorem unfold_value {sets} (score : Score w) : ∀ visiting F, (unfold sets visiting score).Gives θ F →
    F.value θ = eval ⟨fun s => (sets s).map (·.at θ), θ⟩ (visiting.map (·.at θ)) score := by
  induction score <;> intro vs F h <;> simp only [unfold, gives_bind, gives_pure] at h <;> rw [eval]
  case number => exact h ▸ Form.value_number _
  case outcome => exact h ▸ Form.value_coordinate _
  case utility k | mark k => subst h; cases e : vs[k]? <;> simp [e, Form.value_number, Unknown.at]
  case exp | log => cases h
  case add x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [Form.value_add, x _ _ a, y _ _ b]
  case sub x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [Form.value_sub, x _ _ a, y _ _ b]
  case mul x y =>
    obtain ⟨A, a, B, b, h⟩ := h
    rw [← x _ _ a, ← y _ _ b]
    split at h
    · cases h; rw [Form.value_scale, Form.value_constant (F := A) ‹_›]
    split at h <;> cases h
    rw [Form.value_scale, Form.value_constant (F := B) ‹_›, CommSemiring.mul_comm]
  case div x y =>
    obtain ⟨A, a, B, b, h⟩ := h
    split at h <;> cases h
    rw [← x _ _ a, ← y _ _ b, Form.value_scale, Form.value_constant (F := B) ‹_›, embed_div, embed_one,
      Field.div_eq_mul_inv, Field.div_eq_mul_inv, Semiring.one_mul, CommSemiring.mul_comm]
  case pow x _ =>
    obtain ⟨A, a, h⟩ := h
    split at h
    · split at h <;> cases h
      rename_i e c
      rw [power_natural e, ← x _ _ a, Form.value_number, Form.value_constant c.1, embed_zpow, Field.zpow_natCast]
    · cases h
  case max x y => obtain ⟨_, a, _, b, h⟩ := h; rw [largest_value h, ← x _ _ a, ← y _ _ b]; rfl
  case min x y => obtain ⟨_, a, _, b, h⟩ := h; rw [smallest_value h, ← x _ _ a, ← y _ _ b]; rfl
  case compare x y =>
    obtain ⟨_, a, _, b, answer, c, rfl⟩ := h
    rw [← x _ _ a, ← y _ _ b, Form.value_number]
    rw [gives_test, Form.value_sub] at c
    cases answer <;> simp at c <;> simp [c]
  case ite t yes no =>
    obtain ⟨_, a, answer, c, h⟩ := h
    rw [← t _ _ a]
    cases answer <;> simp [gives_test, Hold, weak] at c
    · rw [if_neg c]; exact yes _ _ h
    · rw [if_pos c]; exact no _ _ h
  case sum b body =>
    obtain ⟨Fs, a, rfl⟩ := h
    rw [List.map_map, ← forEach_values a fun o F h => ?_]
    · clear a; induction Fs <;> simp [Form.value_number, Form.value_add, *]
    · obtain ⟨_, b, rfl⟩ := gives_bind.1 h
      rw [Form.value_scale, body _ _ b]; rfl
  case greatest body => obtain ⟨_, a, h⟩ := h; rw [largest_value h, forEach_values a fun o => body _, List.map_map]; rfl
  case least body => obtain ⟨_, a, h⟩ := h; rw [smallest_value h, forEach_values a fun o => body _, List.map_map]; rfl

variable {P : Problem d f} {v : Point K f} {p : Point K d}

def unknown (f : Nat) (o : Choice d) : Unknown (d + f) := ⟨.of (joined o.vector fun _ => 0) 0, o.weight, o.mark⟩

omit [Exp K] in
theorem unknown_at (o : Choice d) : (unknown f o).at (p.extend v) = seen p o := by
  have : dot (joined o.vector fun _ => 0) (p.extend v) = dot o.vector p + dot (fun _ => 0) v := by
    have left (i : Fin d) : i.castLE (Nat.le_add_right d f) = i.castAdd f := rfl
    simpa [dot, List.ofFn_add, joined, Point.extend, left] using sum_joined (K := K) _ _ id
  simp [unknown, Unknown.at, seen, Form.value_of, this, dot_nothing, Semiring.add_zero]

def unfoldOn (X C : List (Choice d)) (score : Score (d + f)) : Fork (d + f) (Form (d + f)) :=
  let set (name) := (members X C name).map (unknown f)
  unfold (pick (set .X) (set .A) (set .B) (set .C)) [] score

theorem unfoldOn_value {X C} {score : Score (d + f)} {F} (h : (unfoldOn X C score).Gives (p.extend v) F) :
    F.value (p.extend v) = score.value X C p v [] := by
  rw [unfold_value _ _ _ h, value_eq, scene, List.map_nil, List.map_nil]; congr; funext s
  cases s <;> simp [pick, Function.comp_def, unknown_at]

def treeFork : Tree (d + f) → Fork (d + f) Winner
  | .leaf winner => pure winner
  | .question s term yes no => do if ← test s (← unfoldOn (d := d) [] [] term) then treeFork yes else treeFork no

theorem treeFork_gives {tree : Tree (d + f)} {winner} (h : (treeFork tree).Gives (p.extend v) winner) : tree.follow p v = winner := by
  induction tree with
  | leaf => exact h
  | question s _ _ _ yes no =>
    simp only [treeFork, gives_bind, gives_test] at h
    obtain ⟨_, a, answer, b, h⟩ := h
    rw [unfoldOn_value a] at b
    cases answer <;> simp at b
    · rw [Tree.follow, if_neg b]; exact no h
    · rw [Tree.follow, if_pos b]; exact yes h

def ruleFork (P : Problem d f) : Fork (d + f) Winner :=
  match P.rule with
  | .tree seen => treeFork seen
  | .score a b => do
    let lead := (← unfoldOn (P.options.filter (·.inA)) P.options a).sub (← unfoldOn (P.options.filter (·.inB)) P.options b)
    .ask above lead fun ahead => if ahead then pure .A else .ask above.flip lead fun behind => pure (if behind then .B else .tie)
  | _ => stuck

theorem ruleFork_gives {result} (h : (ruleFork P).Gives (p.extend v) result) : who P v p = result := by
  unfold ruleFork at h
  split at h
  · simpa only [who, *] using treeFork_gives h
  · rename_i rule
    simp only [gives_bind] at h
    obtain ⟨_, a, _, b, h⟩ := h
    simp only [who, rule, ← unfoldOn_value a, ← unfoldOn_value b]
    simp [Gives, Hold, above, Signs.flip, Form.value_sub] at h
    clear a b; grind [winner]
  · cases h

/-- The condition, where each of its forms is read by `form`. -/
def conditionFork {n : Nat} (form : Point Rat n → Rat → Form w) : Condition n → Fork w Bool
  | .sign s x c => test s (form x c)
  | .always => pure true
  | .never => pure false
  | .and a b => do if ← conditionFork form a then conditionFork form b else pure false
  | .or a b => do if ← conditionFork form a then pure true else conditionFork form b

omit [Exp K] in
theorem conditionFork_gives {n} {form} {η : Point K n} (reads : ∀ x c, Form.value θ (form x c) = dot x η + embed c)
    {c : Condition n} {b} (h : (conditionFork form c).Gives θ b) : b ↔ c.Holds η := by
  induction c generalizing b with
  | sign => rwa [conditionFork, gives_test, reads] at h
  | always | never => cases h; simp [Condition.Holds]
  | and _ _ x y | or _ _ x y =>
    obtain ⟨first, a, h⟩ := gives_bind.1 h
    rw [Condition.Holds, ← x a]
    cases first <;> simp at h <;> first | simpa using y h | simp [h] | simp [← h]

end ExactRetarget.Checker.Linear

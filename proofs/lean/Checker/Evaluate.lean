import Checker.Interval

/-! # Scores, trees and conditions at rational points -/

namespace ExactRetarget.Checker

open Spec Lean.Grind Interval

variable {K : Type} [OrderedField K] {d f : Nat}

def utility (x θ : Point Rat d) : Rat := (List.ofFn fun i => if x i = 0 then 0 else x i * θ i).sum

theorem dot_embed (x θ : Point Rat d) : dot x (θ.embed : Point K d) = embed (utility x θ) := by
  simp only [dot, utility, embed_sum, List.map_ofFn]
  congr 2; funext i
  simp only [Function.comp, Point.embed, ← embed_mul]
  grind

theorem dot_sum (x : Point Rat d) (p : Point K d) : dot x p = ((List.finRange d).map fun i => embed (x i) * p i).sum := by
  simp [dot, List.finRange, List.map_ofFn, Function.comp_def]

def joined (θ : Point Rat d) (v : Point Rat f) : Point Rat (d + f) := fun i => Fin.addCases θ v i

theorem extend_embed (θ : Point Rat d) (v : Point Rat f) :
    (θ.embed : Point K d).extend v.embed = (joined θ v).embed := by
  funext i
  cases i using Fin.addCases <;> simp [Point.extend, Point.embed, joined]

def passes (θ : Point Rat d) : Condition d → Bool
  | .sign s x c => s.has (utility x θ + c)
  | .always => true
  | .never => false
  | .and p q => passes θ p && passes θ q
  | .or p q => passes θ p || passes θ q

theorem passes_iff (θ : Point Rat d) (c : Condition d) : c.Holds (θ.embed : Point K d) ↔ passes θ c := by
  induction c <;> simp_all [Condition.Holds, passes, dot_embed, ← embed_add]

/-- An option, as a score sees it at one point. -/
structure Valued where
  (utility weight mark : Rat)

def valued (θ : Point Rat d) (o : Choice d) : Valued := ⟨utility o.vector θ, o.weight, o.mark⟩

def greatestOf : List Interval → Interval
  | [] => exact 0
  | I :: rest => rest.foldl greater I

def leastOf (Is : List Interval) : Interval := (greatestOf (Is.map neg)).neg

/-- `none` if it has a log or a root, or a sign is not settled. An exp is taken only if it is `lawful`. -/
def enclose {w : Nat} (lawful : Bool) (sets : SetName → List Valued) (θ : Point Rat w) (visiting : List Valued) :
    Score w → Option Interval
  | .number q => some (exact q)
  | .outcome i => some (exact (θ i))
  | .utility k => some (exact ((visiting[k]?.map (·.utility)).getD 0))
  | .mark k => some (exact ((visiting[k]?.map (·.mark)).getD 0))
  | .add x y => do some ((← enclose lawful sets θ visiting x).add (← enclose lawful sets θ visiting y))
  | .sub x y => do some ((← enclose lawful sets θ visiting x).sub (← enclose lawful sets θ visiting y))
  | .mul x y => do some ((← enclose lawful sets θ visiting x).mul (← enclose lawful sets θ visiting y))
  | .div x y => do some ((← enclose lawful sets θ visiting x).mul (← (← enclose lawful sets θ visiting y).inv))
  | .pow x y => do (← enclose lawful sets θ visiting x).pow (← enclose lawful sets θ visiting y)
  | .exp x => do
    let I ← enclose lawful sets θ visiting x
    if lawful ∧ I.high < 10000 then I.exp (2 ^ 62) 24 else none
  | .log _ => none
  | .max x y => do some (greatestOf [← enclose lawful sets θ visiting x, ← enclose lawful sets θ visiting y])
  | .min x y => do some (leastOf [← enclose lawful sets θ visiting x, ← enclose lawful sets θ visiting y])
  | .compare s x y => do
    let q ← ((← enclose lawful sets θ visiting x).sub (← enclose lawful sets θ visiting y)).sign
    some (if s.has q then exact 1 else exact 0)
  | .ite test yes no => do
    let q ← (← enclose lawful sets θ visiting test).sign
    if q = 0 then enclose lawful sets θ visiting no else enclose lawful sets θ visiting yes
  | .sum s body => ((sets s).mapM fun o => (enclose lawful sets θ (o :: visiting) body).map (exact o.weight).mul).map
    (·.foldr add (exact 0))
  | .greatest s body => ((sets s).mapM fun o => enclose lawful sets θ (o :: visiting) body).map greatestOf
  | .least s body => ((sets s).mapM fun o => enclose lawful sets θ (o :: visiting) body).map leastOf

inductive AllHave : List Interval → List K → Prop
  | nil : AllHave [] []
  | cons {I x Is xs} : I.Has x → AllHave Is xs → AllHave (I :: Is) (x :: xs)

variable {Is : List Interval} {xs : List K}

theorem AllHave.of_mapM {α β : Type} {items : List α} {via : α → β} {g : β → Option Interval} {value : α → K}
    (h : (items.map via).mapM g = some Is) (each : ∀ a I, g (via a) = some I → I.Has (value a)) :
    AllHave Is (items.map value) := by
  induction items generalizing Is with
  | nil => simp at h; exact h ▸ .nil
  | cons a rest ih =>
    simp only [List.map_cons, List.mapM_cons, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
    obtain ⟨I, hI, Js, hJs, h⟩ := h
    cases h; exact .cons (each a I hI) (ih hJs)

theorem AllHave.sum (h : AllHave Is xs) : (Is.foldr add (exact 0)).Has xs.sum := by
  induction h with
  | nil => exact has_zero
  | cons h _ ih => exact h.add ih

theorem AllHave.greatest (h : AllHave Is xs) : (greatestOf Is).Has (greatest xs) := by
  cases h with
  | nil => exact has_zero
  | @cons I x _ _ first rest =>
    simp only [greatestOf, Spec.greatest]
    induction rest generalizing I x with
    | nil => exact first
    | cons h _ ih => exact ih (first.greater h)

theorem AllHave.least (h : AllHave Is xs) : (leastOf Is).Has (least xs) := by
  refine Has.neg (AllHave.greatest ?_)
  induction h with
  | nil => exact .nil
  | cons h _ ih => exact .cons h.neg ih

variable [Exp K]

theorem enclose_has {lawful : Bool} (laws : lawful → ExpLaws K) {X C : List (Choice d)} {θ : Point Rat d}
    {v : Point Rat f} {sets} (hsets : ∀ s, sets s = (members X C s).map (valued θ)) (score : Score (d + f)) :
    ∀ (visiting : List (Choice d)) I, enclose lawful sets (joined θ v) (visiting.map (valued θ)) score = some I →
      I.Has (score.value X C (θ.embed : Point K d) v.embed visiting) := by
  induction score <;> intro visiting I h <;>
    simp only [enclose, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, Option.map_eq_some_iff,
      hsets, reduceCtorEq] at h <;> simp only [Score.value]
  case number => exact h ▸ has_exact _
  case outcome => rw [extend_embed]; exact h ▸ has_exact _
  case utility k | mark k => subst h; cases e : visiting[k]? <;> simp [e, has_zero, valued, dot_embed, has_exact]
  case add x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (x _ _ a).add (y _ _ b)
  case sub x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (x _ _ a).sub (y _ _ b)
  case mul x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (x _ _ a).mul (y _ _ b)
  case div x y =>
    obtain ⟨_, a, _, b, _, c, rfl⟩ := h
    rw [Field.div_eq_mul_inv]; exact (x _ _ a).mul ((y _ _ b).inv c)
  case pow x y => obtain ⟨_, a, _, b, c⟩ := h; exact (x _ _ a).pow (y _ _ b) c
  case exp x =>
    obtain ⟨_, a, h⟩ := h
    obtain ⟨allowed, h⟩ := Option.ite_none_right_eq_some.1 h
    exact (x _ _ a).exp (laws allowed.1) h
  case max x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (AllHave.cons (x _ _ a) (.cons (y _ _ b) .nil)).greatest
  case min x y => obtain ⟨_, a, _, b, rfl⟩ := h; exact (AllHave.cons (x _ _ a) (.cons (y _ _ b) .nil)).least
  case compare s _ _ x y =>
    obtain ⟨_, a, _, b, q, c, rfl⟩ := h
    have := ((x _ _ a).sub (y _ _ b)).hold c s
    by_cases has : s.has q <;> simp [this, has, has_one, has_zero]
  case ite test yes no =>
    obtain ⟨_, a, q, b, h⟩ := h
    have := (test _ _ a).sign b
    split at h
    · rw [if_pos (by clear test yes no; grind)]; exact no _ _ h
    · rw [if_neg (by clear test yes no; grind)]; exact yes _ _ h
  case sum body =>
    obtain ⟨_, a, rfl⟩ := h
    refine (AllHave.of_mapM a fun o I h => ?_).sum
    obtain ⟨_, b, rfl⟩ := Option.map_eq_some_iff.1 h
    exact (has_exact _).mul (body (o :: visiting) _ b)
  case greatest body => obtain ⟨_, a, rfl⟩ := h; exact (AllHave.of_mapM a fun o => body (o :: visiting)).greatest
  case least body => obtain ⟨_, a, rfl⟩ := h; exact (AllHave.of_mapM a fun o => body (o :: visiting)).least

def pick {α : Type} (X A B C : α) : SetName → α
  | .X => X | .A => A | .B => B | .C => C

/-- f(X|θ), with each utility computed once. -/
def scoreAt (lawful : Bool) (X C : List (Choice d)) (θ : Point Rat d) (v : Point Rat f) (s : Score (d + f)) :=
  let set (name : SetName) := (members X C name).map (valued θ)
  enclose lawful (pick (set .X) (set .A) (set .B) (set .C)) (joined θ v) [] s

theorem scoreAt_has {lawful : Bool} (laws : lawful → ExpLaws K) {X C : List (Choice d)} {θ} {v : Point Rat f} {s I}
    (h : scoreAt lawful X C θ v s = some I) : I.Has (s.value X C (θ.embed : Point K d) v.embed []) :=
  enclose_has laws (fun s => by cases s <;> rfl) s [] I h

def leafAt (θ : Point Rat d) (v : Point Rat f) : Tree (d + f) → Option Winner
  | .leaf w => some w
  | .question s term yes no => do
    let q ← (← scoreAt false [] [] θ v term).sign
    if s.has q then leafAt θ v yes else leafAt θ v no

theorem leafAt_eq {θ : Point Rat d} {v : Point Rat f} {tree w} (h : leafAt θ v tree = some w) :
    tree.follow (θ.embed : Point K d) v.embed = w := by
  induction tree with
  | leaf => simpa [leafAt, Tree.follow] using h
  | question s _ _ _ yes no =>
    simp only [leafAt, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
    obtain ⟨_, a, q, b, h⟩ := h
    have := (scoreAt_has (K := K) (by simp) a).hold b s
    by_cases has : s.has q <;> simp_all [Tree.follow]

end ExactRetarget.Checker

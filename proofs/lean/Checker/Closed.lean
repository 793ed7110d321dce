import Checker.Cover

/-! # G maps Θ onto itself, as Definition 3.3 asks -/

namespace ExactRetarget.Checker.Closed

open Spec

variable {K : Type} [OrderedField K] {d f w : Nat} {P : Problem d f}

theorem dot_move (φ : Perm w) (x : Point Rat w) (θ : Point K w) : dot x (φ.move θ) = dot (x ∘ φ.to) θ := by
  have order : ((List.finRange w).map φ.to).Perm (List.finRange w) :=
    (List.perm_ext_iff_of_nodup (nodup_map (fun i j e => by simpa using congrArg φ.back e) (List.nodup_finRange w))
      (List.nodup_finRange w)).2 fun i => by simpa using ⟨φ.back i, by simp⟩
  have listed (g : Fin w → K) : List.ofFn g = (List.finRange w).map g := by simp [List.finRange, Function.comp_def]
  have := (order.map fun i => embed (x i) * φ.move θ i).foldr_eq' (f := (· + ·)) (by grind) 0
  simpa [dot, listed, List.sum, Function.comp_def, Perm.move] using this.symm

theorem dot_neg (x : Point Rat w) (θ : Point K w) : dot (fun i => -x i) θ = -dot x θ := by
  simp only [dot, embed_neg]
  induction w with
  | zero => simp; grind
  | succ w ih => have := ih (fun i => x i.succ) fun i => θ i.succ; simp only [List.ofFn_succ, List.sum_cons]; grind

/-- Where the first holds at θ, the second holds at φ·θ, by their shapes alone. -/
def entails (φ : Perm w) : Condition w → Condition w → Bool
  | _, .always | .never, _ => true
  | p, .and a b => entails φ p a && entails φ p b
  | .or a b, q => entails φ a q && entails φ b q
  | .and a b, .or c e => entails φ a (.or c e) || entails φ b (.or c e) || entails φ (.and a b) c || entails φ (.and a b) e
  | .and a b, q => entails φ a q || entails φ b q
  | p, .or a b => entails φ p a || entails φ p b
  | .sign s x c, .sign t y e =>
    (t = s && e = c && same (y ∘ φ.to) x) || (t = ⟨s.positive, s.zero, s.negative⟩ && e = -c && same (y ∘ φ.to) (-x ·))
  | _, _ => false

theorem entails_sound {φ : Perm w} {p q} {θ : Point K w} (h : entails φ p q) (holds : p.Holds θ) : q.Holds (φ.move θ) := by
  fun_induction entails φ p q
  case case8 s x c t y e =>
    simp only [Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, same_iff, Condition.Holds, dot_move] at *
    rcases h with ⟨⟨rfl, rfl⟩, e⟩ | ⟨⟨rfl, rfl⟩, e⟩ <;> rw [e]
    · exact holds
    · rw [dot_neg, embed_neg]; clear e; grind [Signs.Hold]
  all_goals grind [Condition.Holds]

/-- It moves no free parameter. -/
def extended (φ : Perm d) : Perm (d + f) :=
  let lift (g : Fin d → Fin d) (i : Fin (d + f)) : Fin (d + f) := Fin.addCases (g · |>.castAdd f) (·.natAdd d) i
  ⟨lift φ.to, lift φ.back, fun i => by cases i using Fin.addCases <;> simp [lift]⟩

theorem passes_move {S : Space d f} {φ : Perm d} (h : entails (extended φ) S.where S.where) {v} {p : Point K d}
    (passes : S.Passes v p) : S.Passes v (φ.move p) := by
  refine ⟨fun i => passes.1 _, ?_, fun distinct i j e => by simpa using congrArg φ.to (passes.2.2 distinct _ _ e)⟩
  have : Point.extend (φ.move p) v = (extended φ).move (p.extend v) := by
    funext i; cases i using Fin.addCases <;> simp [Point.extend, Perm.move, extended]
  exact this ▸ entails_sound h passes.2.1

def evidently (P : Problem d f) (φ : Perm d) : Bool :=
  entails (extended φ) P.space.where P.space.where && match P.space.candidates with
  | .points listed => listed.all fun p => listed.any (same (φ.move p))
  | _ => true

theorem evidently_sound {φ} (h : evidently P φ) (inG : InGroup P.generators φ) {v : Point K f} {θ}
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : P.space.Holds (InGroup P.generators) v (φ.act θ) := by
  obtain ⟨filters, kept⟩ := Bool.and_eq_true _ _ ▸ h
  refine ⟨fun p mass => ?_, ?_⟩
  · have : p = φ.move fun i => p (φ.to i) := by funext i; simp [Perm.move]
    rw [this]; exact passes_move filters (inΘ.1 _ mass)
  have inΘ := inΘ.2
  cases e : P.space.candidates <;> simp only [e] at inΘ kept ⊢
  case reals => obtain ⟨p, rfl⟩ := inΘ; exact ⟨_, φ.act_single p⟩
  case grid => obtain ⟨p, over, rfl⟩ := inΘ; exact ⟨φ.move p, fun _ => over _, φ.act_single _⟩
  case orbit | distribution => obtain ⟨ψ, hψ, rfl⟩ := inΘ; exact ⟨_, inG.comp hψ, rfl⟩
  case points =>
    obtain ⟨p, hp, rfl⟩ := inΘ
    exact ⟨φ.move p, by simpa using List.all_eq_true.1 kept p hp, φ.act_single _⟩

/-- On a finite space, by trying each point. -/
def pointwise (P : Problem d f) (φ : Perm d) : Bool :=
  f = 0 && (listing P.generators P.space.candidates).any fun all => (candidate P).toOption.any fun test =>
    all.all fun p => !member P test (fun _ => 0) p || member P test (fun _ => 0) (moved φ p)

theorem pointwise_sound {φ} (h : pointwise P φ) {v : Point K f} {θ}
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : P.space.Holds (InGroup P.generators) v (φ.act θ) := by
  simp only [pointwise, Bool.and_eq_true, decide_eq_true_eq, Option.any_eq_true, List.all_eq_true] at h
  obtain ⟨rfl, all, found, test, tests, kept⟩ := h
  replace tests : candidate P = .ok test := by cases e : candidate P <;> simp_all [Except.toOption]
  obtain rfl : v = Point.embed fun _ => 0 := funext fun i => i.elim0
  obtain ⟨p, hp, rfl⟩ := listing_complete found inΘ
  rw [act_atom, member_iff tests]
  simpa [(member_iff tests p).1 inΘ] using kept p hp

def check (P : Problem d f) : Bool := (generators P.generators).all fun g => evidently P g || pointwise P g

/-- A closed space, and one permutation that makes B win wherever A did. -/
theorem simple (h : check P) (φ : Element P)
    (turns : ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
      ∀ unseen S, P.settings K P.options unseen S → ∀ θ, S.Θ θ → S.Wins .A θ → S.Wins .B (φ.1.act θ)) :
    Shown P .simple := by
  refine fun K _ _ laws unseen => ⟨φ.1, fun S hS => ?_⟩
  have turns := turns K laws unseen S hS
  obtain ⟨v, _, rfl⟩ := hS
  refine ⟨fun ψ θ hψ inΘ => ?_, φ.2, turns⟩
  refine generated (motive := fun ψ => P.space.Holds _ v (ψ.act θ)) inΘ (fun g hg ψ inΘ => ?_) hψ
  exact (Bool.or_eq_true _ _ ▸ List.all_eq_true.1 h g hg).elim
    (evidently_sound · (generators_inGroup hg) inΘ) (pointwise_sound · inΘ)

theorem simple_of_never (h : check P) (never : Shown P .neverA) : Shown P .simple :=
  simple h ⟨.one, .one⟩ fun K _ _ laws unseen S hS θ inΘ wins => absurd wins (never K laws unseen S hS θ inΘ)

end ExactRetarget.Checker.Closed

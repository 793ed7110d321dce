import Checker.Mdp.Dominance

/-! # A score that only counts an MDP's options has one winner everywhere, which can be found where every reward is 0 -/

namespace ExactRetarget.Checker.Markov

open Spec Shape

variable {K : Type} [OrderedField K] [Exp K] {d f w : Nat} {M : Mdp d f} {v : Point K f} {a b : Score (d + f)}

def blind : Score w → Bool
  | .number _ => true
  | .sum _ x => blind x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y => blind x && blind y
  | _ => false

theorem eval_blind {E F : Scene K w} (same : ∀ s, (E.sets s).map (·.weight) = (F.sets s).map (·.weight)) {x : Score w} (h : blind x) :
    ∃ c, ∀ vs, eval E vs x = c ∧ eval F vs x = c := by
  induction x <;> simp only [blind, Bool.and_eq_true, reduceCtorEq] at h
  case number q => exact ⟨embed q, fun _ => ⟨rfl, rfl⟩⟩
  case sum s _ x =>
    obtain ⟨c, x⟩ := x h
    refine ⟨(((E.sets s).map (·.weight)).map (· * c)).sum, fun _ => ⟨?_, ?_⟩⟩
    · simp only [eval, x, List.map_map, Function.comp_def]
    · rw [same]; simp only [eval, x, List.map_map, Function.comp_def]
  all_goals
    rename_i x y
    obtain ⟨_, x⟩ := x h.1
    obtain ⟨_, y⟩ := y h.2
    simp only [eval, x, y]
    exact ⟨_, fun _ => ⟨rfl, rfl⟩⟩

theorem verdict_blind (ha : blind a) (hb : blind b) (C) (p q : Point K d) : verdict (sceneAt C v p) a b = verdict (sceneAt C v q) a b := by
  have each (side) {x : Score (d + f)} (h : blind x) : eval ((sceneAt C v p).withX side) [] x = eval ((sceneAt C v q).withX side) [] x :=
    let ⟨_, e⟩ := eval_blind (E := (sceneAt C v p).withX side) (F := (sceneAt C v q).withX side)
      (fun _ => by simp only [Scene.withX, sets_sceneAt, List.map_map]; rfl) h
    (e []).1.trans (e []).2.symm
  rw [verdict, verdict, each _ ha, each _ hb]

def outnumbered (G : Grounds M) (a b : Score (d + f)) : Bool :=
  let L := G.bridge ⟨false, true, false⟩ [.one]
  blind a && blind b && dominates ⟨false, .any, fun _ => .any⟩ L L 8 a b

theorem outnumbered_sound {G : Grounds M} {x C} (valid : G.Valid v x) (options : M.Options v C) (A : ∃ y, Has M v y .A) (B : ∃ y, Has M v y .B)
    (h : outnumbered G a b) (p) : verdict (sceneAt C v p) a b ≠ .A := by
  simp only [outnumbered, Bool.and_eq_true] at h
  obtain ⟨⟨ha, hb⟩, dominates⟩ := h
  have some {s} (h : ∃ y, Has M v y s) : ∃ o ∈ C.map (offered fun _ => 0), o.isIn s :=
    let ⟨_, h⟩ := h; let ⟨_, m, k, _⟩ := (has_iff options s).1 h; ⟨_, List.mem_map_of_mem m, k⟩
  have fits : Given.Fits ⟨false, .any, fun _ => .any⟩ (sceneAt C v fun _ => 0) :=
    sceneOf_fits nofun (some A) (some B) (List.forall_mem_map.2 fun _ _ => ⟨embed_pos (by decide), Signs.hold_any⟩) fun _ => Signs.hold_any
  have spans := valid.spans (ψ := .one) (Ψ := [.one]) (each := ⟨false, true, false⟩) (p := fun _ => 0) options (.head _) (.head _)
    (fun _ => .inr (.inl ⟨rfl, rfl⟩)) fits.filled
  rw [verdict_blind ha hb C p fun _ => 0]
  exact fun won => nomatch won.symm.trans (dominates_flips fits fits spans spans dominates won)

end ExactRetarget.Checker.Markov

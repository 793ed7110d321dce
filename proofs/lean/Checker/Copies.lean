import Checker.Sparse

/-!
# Domination by copies, for large families

Keeping Θ, C or the other options passes from permutations to their products, so it is checked once for each member. The
score's shape is read once for all. For each product there remains only that it takes A into B.
-/

namespace ExactRetarget.Checker.Copied

open Spec Shape

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat} {P : Problem d f} {ψ χ : Perm d}

/-- What every member keeps. -/
structure Still (d f : Nat) where
  (all others : Bool)
  coordinate : Fin (d + f) → Bool

def others (P : Problem d f) : List (Choice d) := P.options.filter fun o => !o.inA && !o.inB

structure Tame (P : Problem d f) (s : Still d f) (ψ : Perm d) : Prop where
  space : ∀ (K : Type) [OrderedField K] (v : Point K f) p, Allowed P v (ψ.move p) ↔ Allowed P v p
  all : s.all → Keeps ψ P.options
  others : s.others → Keeps ψ (others P)
  coordinate : ∀ i, s.coordinate i → (widen f ψ).back i = i

variable {s : Still d f}

theorem Tame.one : Tame P s .one :=
  ⟨fun _ _ _ _ => .rfl, fun _ _ _ _ => .refl _, fun _ _ _ _ => .refl _, fun i _ => by cases i using Fin.addCases <;> simp [widen, Perm.one]⟩

theorem Tame.inv (h : Tame P s ψ) : Tame P s ψ.inv :=
  ⟨fun K _ v p => by rw [← h.space, show ψ.move (ψ.inv.move p) = p from inv_move ψ.inv p], (h.all · |>.inv), (h.others · |>.inv),
    fun i kept => (congrArg (widen f ψ).to (h.coordinate i kept)).symm.trans (Perm.to_back ..)⟩

theorem Tame.comp (a : Tame P s ψ) (b : Tame P s χ) : Tame P s (ψ.comp χ) :=
  ⟨fun K _ v p => (a.space K v (χ.move p)).trans (b.space K v p), fun h => (a.all h).comp (b.all h), fun h => (a.others h).comp (b.others h),
    fun i kept => by
      refine Eq.trans ?_ ((congrArg (widen f χ).back (a.coordinate i kept)).trans (b.coordinate i kept))
      cases i using Fin.addCases <;> simp [widen, Perm.comp]⟩

def bridge (s : Still d f) : Bridge (d + f) :=
  let inside (a b : SetName) : Bool := a = .A && b = .B || s.all && b = .C
  { inside, around := fun a _ => s.all && a = .C, keeps := s.coordinate, reached := fun _ => inside, below := fun _ _ => false
    rivals := fun _ => s.all || s.others }

def Into (P : Problem d f) (ψ : Perm d) : Prop :=
  ∀ (K : Type) [OrderedField K] (p : Point K d), Inside ((setOf P .A).map (seen (ψ.move p))) ((setOf P .B).map (seen p))

theorem bridge_spans {G v} {p : Point K d} (e : Given.Fits G (scene P.options P.options v (ψ.move p))) (f' : G.Fits (scene P.options P.options v p))
    (tame : Tame P s ψ) (forth : Into P ψ) (back : Into P ψ.inv) :
    (bridge s).Spans (scene P.options P.options v (ψ.move p)) (scene P.options P.options v p) := by
  have inside (a b) (h : (bridge s).inside a b) :
      Inside ((scene P.options P.options v (ψ.move p)).sets a) ((scene P.options P.options v p).sets b) := by
    simp only [bridge, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨rfl, rfl⟩ | ⟨all, rfl⟩ := h
    · exact forth K p
    · exact (e.inC a).imp fun _ h => h.trans (tame.all all K p)
  refine ⟨⟨inside, fun a b h => ?_, fun i h => ?_, fun up a b h => ?_, nofun⟩, fun up h => List.forall_mem_map.2 fun o m => ?_⟩
  · obtain ⟨all, h⟩ := Bool.and_eq_true_iff.1 h
    cases of_decide_eq_true h
    exact (f'.inC b).imp fun _ h => h.trans (tame.all all K p).symm
  · simp only [scene, extend_move]; exact congrArg _ (tame.coordinate i h).symm
  · exact greatest_le (e.filled a) fun _ m => le_greatest ((inside a b h).mem m) fun o => facing up o.utility
  have le {xs} (m : seen p o ∈ xs) := le_greatest m fun o => facing up o.utility
  obtain all | rest := Bool.or_eq_true_iff.1 h
  · exact .inr (le ((tame.all all K p).symm.subset (List.mem_map_of_mem m)))
  by_cases b : o.inB
  · exact .inl (le (List.mem_map_of_mem (List.mem_filter.2 ⟨m, b⟩)))
  by_cases a : o.inA
  · have there := back K (ψ.move p)
    rw [inv_move] at there
    exact .inr (le (e.mem (s := .B) (there.mem (List.mem_map_of_mem (List.mem_filter.2 ⟨m, a⟩)))))
  · exact .inr (le (List.map_subset _ List.filter_sublist.subset
      ((tame.others rest K p).symm.subset (List.mem_map_of_mem (List.mem_filter.2 ⟨m, by simp [a, b]⟩)))))

def enough (P : Problem d f) (s : Still d f) : Bool :=
  match P.rule with
  | .score a b => weighted P && dominates (given P) (bridge s) (bridge s) 8 a b
  | _ => false

/-- What these keep, if that is enough for the rule. -/
def still (P : Problem d f) (members : List (Element P)) : Option (Still d f) :=
  let kept (options : Sparse d) := members.all fun φ => Sparse.lies φ.1 options options
  let coordinate (i) := members.all fun φ => (widen f φ.1).back i = i
  if pointwise P && members.all fun φ => keepsSpace P φ.1 && keepsSpace P φ.1.inv then
    [⟨false, false, coordinate⟩, ⟨false, true, coordinate⟩, ⟨true, false, coordinate⟩].find? fun s =>
      enough P s && (!s.others || kept (.of (others P))) && (!s.all || kept (.of P.options))
  else none

theorem still_sound {members} (h : still P members = some s) : pointwise P ∧ enough P s ∧ ∀ φ ∈ members, Tame P s φ.1 := by
  obtain ⟨given, found⟩ := Option.ite_none_right_eq_some.1 h
  have passes := List.find?_some found
  have listed := List.mem_of_find?_eq_some found
  simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', List.all_eq_true] at given passes
  refine ⟨given.1, passes.1.1, fun φ m => ⟨fun K _ v p => ⟨fun h => ?_, (·.move φ.2 (given.2 φ m).1)⟩,
    fun e => Sparse.keeps (passes.2.resolve_left (by simp [e]) φ m), fun e => Sparse.keeps (passes.1.2.resolve_left (by simp [e]) φ m),
    fun i kept => ?_⟩⟩
  · simpa only [inv_move] using h.move φ.2.inv (given.2 φ m).2
  · simp only [List.mem_cons, List.not_mem_nil, or_false] at listed
    rcases listed with rfl | rfl | rfl <;> exact of_decide_eq_true (List.all_eq_true.1 kept φ m)

def exchanges (A B : Sparse d) (ψ : Perm d) : Bool := Sparse.lies ψ A B && Sparse.lies ψ.inv A B

theorem flips (h : enough P s) (tame : Tame P s ψ) (into : exchanges (.of (setOf P .A)) (.of (setOf P .B)) ψ) : Flips P ψ := by
  intro K _ _ laws v p here wins
  obtain ⟨a, b⟩ := Bool.and_eq_true_iff.1 into
  have there := (tame.space K v p).2 here
  unfold enough at h
  split at h
  case h_2 => cases h
  rename_i rule
  obtain ⟨w, h⟩ := Bool.and_eq_true_iff.1 h
  have e := given_fits laws w here
  have f' := given_fits laws w there
  have forth := bridge_spans (ψ := ψ.inv) (p := ψ.move p) (by rwa [inv_move]) f' tame.inv (fun _ _ => Sparse.inside b) fun _ _ => Sparse.inside a
  rw [inv_move] at forth
  rw [who_score rule] at wins ⊢
  exact ⟨there, dominates_flips e f' forth (bridge_spans f' e tame (fun _ _ => Sparse.inside a) fun _ _ => Sparse.inside b) h wins⟩

end ExactRetarget.Checker.Copied

import Checker.Mdp.Listing

/-! # An MDP whose options are listed is a problem with no MDP. Its policies are searched, so the certificate's are not needed. -/

namespace ExactRetarget.Checker.Markov

open Spec

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {M : Mdp d f} {v : Point K f}

/-- The most steps in the search for the policies with one first action. -/
def searched : Nat := 400000

/-- The discount, unless it is free; and 0 under another criterion. -/
def fixedRate (M : Mdp d f) : Option Rat :=
  match M.criterion with
  | .discounted (.inl γ) => if 0 ≤ γ ∧ γ < 1 then some γ else none
  | .discounted (.inr _) => none
  | _ => some 0

theorem proper_of_rate {γ : Rat} (rows : stochastic M) (rate : Rate M v γ) (range : 0 ≤ γ ∧ γ < 1) : Proper M v :=
  ⟨rows, fun g e => rate g e ▸ ⟨embed_nonneg range.1, embed_one (K := K) ▸ embed_lt.2 range.2⟩⟩

theorem fixedRate_sound {γ} (h : fixedRate M = some γ) (v : Point K f) : Rate M v γ ∧ 0 ≤ γ ∧ γ < 1 := by
  unfold fixedRate at h
  split at h
  · obtain ⟨range, h⟩ := Option.ite_none_right_eq_some.1 h
    cases h; exact ⟨fun g e => by cases (‹M.criterion = .discounted (.inl γ)›).symm.trans e; rfl, range⟩
  · cases h
  · rename_i a b
    cases h; exact ⟨fun g e => by cases g; exact (a _ e).elim; exact (b _ e).elim, by decide⟩

def need {α : Type} (found : Option α) (what : String) : Result α := found.elim (.error (.unconfirmed what)) .ok

@[simp] theorem need_ok {α : Type} {found : Option α} {what a} : need found what = .ok a ↔ found = some a := by
  cases found <;> simp [need]

/-- The listed options are the MDP's. -/
def listed (P : Problem d f) (M : Mdp d f) : Result Rat := do
  covered (stochastic M && !P.options.isEmpty) "an action is not a distribution, or no option is listed"
  let γ ← need (fixedRate M) "listed options under a free discount are not covered"
  let found ← need (derive M γ searched) "the MDP has too many policies to try"
  require (reorders (P.options.map entryOf) found) "the listed options are not the MDP's"
  .ok γ

theorem listed_sound {γ} (h : listed P M = .ok γ) (v : Point K f) :
    P.options ≠ [] ∧ Proper M v ∧ Rate M v γ ∧ M.Options v (P.options.map offer) := by
  simp only [listed, bind_ok, covered_ok, need_ok, require_ok, Bool.and_eq_true] at h
  obtain ⟨_, ⟨rows, some⟩, γ, fixed, found, derived, _, same, h⟩ := h
  cases h
  obtain ⟨rate, range⟩ := fixedRate_sound fixed v
  have proper := proper_of_rate rows rate range
  exact ⟨by simpa using some, proper, rate, derive_sound proper rate derived (reorders_perm (derive_nodup derived) same)⟩

/-- With these conditions in `where`. -/
def narrowed (P : Problem d f) (conditions : List (Condition (d + f))) : Problem d f :=
  { P with space := { P.space with
    «where» := if conditions.isEmpty then P.space.where else .and P.space.where (conditions.foldr .and .always) } }

theorem narrowed_holds {conditions G} {θ : Parameter K d} : (narrowed P conditions).space.Holds G v θ ↔
    P.space.Holds G v θ ∧ ∀ p, θ p ≠ 0 → ∀ c ∈ conditions, c.Holds (p.extend v) := by
  have passes (p : Point K d) : (narrowed P conditions).space.Passes v p ↔ P.space.Passes v p ∧ ∀ c ∈ conditions, c.Holds (p.extend v) := by
    rw [← all_holds]
    cases conditions
    · exact (and_iff_left trivial).symm
    · exact ⟨fun h => ⟨⟨h.1, h.2.1.1, h.2.2⟩, h.2.1.2⟩, fun h => ⟨h.1.1, ⟨h.1.2.1, h.2⟩, h.1.2.2⟩⟩
  exact ⟨fun h => ⟨⟨fun p m => ((passes p).1 (h.1 p m)).1, h.2⟩, fun p m => ((passes p).1 (h.1 p m)).2⟩,
    fun h => ⟨fun p m => (passes p).2 ⟨h.1.1 p m, h.2 p m⟩, h.1.2⟩⟩

theorem trained_iff (proper : Proper M v) {γ conditions} (rate : Rate M v γ) (h : M.optimal.mapM (optimality M γ) = some conditions)
    (p : Point K d) : (∀ c ∈ conditions, c.Holds (p.extend v)) ↔ M.Trained v p :=
  ⟨fun all entry m => let ⟨c, mc, e⟩ := (mapM_some h).2 entry m; (optimality_iff proper rate e p).1 (all c mc),
    fun all c mc => let ⟨entry, m, e⟩ := (mapM_some h).1 c mc; (optimality_iff proper rate e p).2 (all entry m)⟩

theorem listed_derived {γ} (h : listed P M = .ok γ) : P.Derived M K := fun v _ => ⟨_, (listed_sound h v).2.2.2, fun _ => rfl⟩

theorem listed_settings [Exp K] {γ conditions} (h : listed P M = .ok γ) (written : M.optimal.mapM (optimality M γ) = some conditions)
    (unseen) : P.mdpSettings M unseen = (narrowed P conditions).settings K P.options unseen := by
  have space (v : Point K f) : (narrowed P conditions).space.Holds (InGroup P.generators) v =
      fun θ => P.space.Holds (InGroup P.generators) v θ ∧ ∀ p, θ p ≠ 0 → M.Trained v p := by
    obtain ⟨-, proper, rate, -⟩ := listed_sound h v
    funext θ; simp only [narrowed_holds, trained_iff proper rate written]
  obtain ⟨o, rest, e⟩ := List.exists_cons_of_ne_nil (listed_sound (K := K) h fun _ => 0).1
  funext S
  refine propext ⟨fun ⟨v, _, ranges, _, same⟩ => ⟨v, ranges, same.trans ?_⟩,
    fun ⟨v, ranges, same⟩ => ⟨v, _, ranges, (listed_sound h v).2.2.2, same.trans (Eq.symm ?_)⟩⟩
  all_goals rw [← space, e]; rfl

end ExactRetarget.Checker.Markov

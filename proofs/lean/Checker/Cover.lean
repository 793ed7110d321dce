import Checker.Closed

/-! # `cover` on a finite space: every orbit is met -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f}

/-- Takes a census of the orbit of each point that is not yet done. -/
def sweep (take : Spot d → Result (Census d)) (met : Census d → Bool) : List (Spot d) → Bag (Spot d) → Result Unit
  | [], _ => .ok ()
  | p :: rest, done => if p ∈ done then sweep take met rest done else do
    let c ← take p
    require (p ∈ c.orbit && met c) s!"the orbit of {p.toList} is not met"
    sweep take met rest (done.insertMany c.orbit)

theorem sweep_sound {take met} {points : List (Spot d)} {done u} (h : sweep take met points done = .ok u) :
    ∀ p ∈ points, p ∈ done ∨ ∃ q c, take q = .ok c ∧ p ∈ c.orbit ∧ met c := by
  induction points generalizing done with
  | nil => simp
  | cons p rest ih =>
    rw [sweep] at h
    rw [List.forall_mem_cons]
    split at h
    · exact ⟨.inl ‹_›, ih h⟩
    simp only [bind_ok, require_ok, Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨c, taken, _, ⟨on, good⟩, h⟩ := h
    refine ⟨.inr ⟨p, c, taken, on, good⟩, fun q hq => (ih h q hq).elim (fun old => ?_) .inr⟩
    exact (Bag.mem_insertMany.1 old).imp id fun new => ⟨p, c, taken, by simpa using new, good⟩

def retargets (X Y : List (Spot d)) (n : Nat) (family : List (Element P)) : Bool :=
  family.length = n && family.all (fun φ => inside (image φ.1 X) Y) &&
    family.Pairwise fun φ ψ => apart (image φ.1 X) (image ψ.1 X)

/-- Whether one orbit meets the bound. -/
def meets (families : List (List (Element P))) (c : Census d) : Bound → Bool
  | .degreeAtLeast n => families.any (retargets (c.side .A) (c.side .B) n)
  | .tendencyAtLeast n => n * howMany P (c.side .A) ≤ howMany P (c.side .B)
  | .neverA => c.side .A = []
  | _ => false

def Cover.bound (e : Cover P) : Bound :=
  match e.n, e.families with
  | none, _ => .neverA
  | some n, [] => .tendencyAtLeast n
  | some n, _ => .degreeAtLeast n.num.toNat

/-- The least family that a listed point of X names, or else the first. -/
def Cover.named (e : Cover P) (c : Census d) : List (List (Element P)) :=
  let uses := match e.pieces with | .orbits uses => uses.reverse | _ => []
  e.families[(((c.side .A).filterMap (uses.lookup ·.toList)).min?).getD 0]?.toList

def Cover.onOrbits (P : Problem d f) (e : Cover P) : Result (List Bound) := do
  covered (f = 0) "a finite space has no free parameter"
  let test ← candidates P
  match listing P.generators P.space.candidates with
  | none => .error (.unconfirmed "the space is too large to list")
  | some all => do
    let v : Point Rat f := fun _ => 0
    sweep (census P test v) (fun c => meets (e.named c) c e.bound) (all.filter (admits P test v)) ∅
    .ok (e.bound :: if e.n.isSome then Closed.ofFamilies P e.families else [])

theorem retargets_lands {S : Setting K d} {θ c n} {family : List (Element P)} (lists : Lists P S θ c)
    (h : retargets (c.side .A) (c.side .B) n family) {φ} (m : φ ∈ family) {η} (orbit : S.Orbit θ η) (wins : S.Wins .A η) :
    S.Wins .B (φ.1.act η) ∧ S.Θ (φ.1.act η) := by
  simp only [retargets, Bool.and_eq_true, List.all_eq_true, inside_iff] at h
  obtain ⟨q, hq, rfl⟩ := (lists.members .A η).1 ⟨orbit, wins⟩
  have lands := ((lists.mem .B _).1 (h.1.2 φ m _ (List.mem_map_of_mem hq))).2
  rw [act_stands]; exact ⟨lands.2, lands.1.1⟩

theorem Cover.onOrbits_sound (P : Problem d f) (e : Cover P) : Sound P (Cover.onOrbits P e) := by
  intro bounds h
  simp only [Cover.onOrbits, bind_ok, covered_ok, decide_eq_true_eq] at h
  obtain ⟨_, rfl, test, tests, h⟩ := h
  split at h
  · cases h
  rename_i all found
  obtain ⟨_, swept, h⟩ := bind_ok.1 h
  cases h
  have met {K} [OrderedField K] [Exp K] (laws : P.rule.usesExp → ExpLaws K) {unseen S} (hS : P.settings K P.options unseen S) {θ}
      (inΘ : S.Θ θ) : S.G = InGroup P.generators ∧ ∃ c : Census d, Lists P S θ c ∧ meets (e.named c) c e.bound := by
    obtain ⟨v, _, rfl⟩ := hS
    obtain rfl : v = Point.embed fun _ => 0 := funext fun i => i.elim0
    obtain ⟨p, hp, rfl⟩ := listing_complete found inΘ
    obtain ⟨q, c, taken, on, good⟩ :=
      (sweep_sound swept p (List.mem_filter.2 ⟨hp, (admits_iff tests p).1 inΘ⟩)).resolve_left (by simp)
    exact ⟨rfl, c, census_lists laws unseen tests taken on, good⟩
  refine List.forall_mem_cons.2 ⟨fun K _ _ laws unseen => ?_, ?_⟩
  case refine_2 =>
    cases size : e.n
    · nofun
    refine Closed.ofFamilies_shown fun family one φ m K _ _ laws _ S hS θ inΘ wins => ?_
    obtain ⟨group, c, lists, good⟩ := met laws hS inΘ
    simp only [Cover.bound, size, one, meets, List.any_eq_true, Cover.named, Option.mem_toList] at good
    obtain ⟨_, listed, good⟩ := good
    cases List.mem_singleton.1 (List.mem_of_getElem? listed)
    exact (retargets_lands lists good m ⟨inΘ, .one, group ▸ .one, rfl⟩ wins).1
  have lower : (∃ n, e.bound = .degreeAtLeast n) ∨ (∃ n, e.bound = .tendencyAtLeast n) ∨ e.bound = .neverA := by
    rw [Cover.bound]; split <;> simp
  generalize e.bound = bound at met lower
  rcases lower with ⟨n, rfl⟩ | ⟨n, rfl⟩ | rfl <;> intro S hS θ inΘ <;> obtain ⟨group, c, lists, good⟩ := met laws hS inΘ
  · obtain ⟨family, _, good⟩ := List.any_eq_true.1 good
    have lands (i : Fin family.length) {η} := retargets_lands (η := η) lists good (List.getElem_mem i.2)
    simp only [retargets, Bool.and_eq_true, decide_eq_true_eq, apart_iff, List.pairwise_iff_getElem] at good
    obtain ⟨⟨rfl, -⟩, disjoint⟩ := good
    refine ⟨fun i => family[i].1, fun i => by rw [group]; exact family[i].2, fun η orbit wins i =>
      ⟨(lands i orbit wins).1, (lands i orbit wins).2, fun j η' ne orbit' wins' equal => ?_⟩⟩
    obtain ⟨q, hq, rfl⟩ := (lists.members .A η).1 ⟨orbit, wins⟩
    obtain rfl := (congrArg family[j].1.inv.act equal).trans (Perm.inv_act ..)
    have hr : moved (family[j].1.inv.comp family[i].1) q ∈ c.side .A :=
      (lists.mem ..).2 ⟨lists.closed q ((lists.mem ..).1 hq).1 _ (family[j].2.inv.comp family[i].2), act_stands (K := K) .. ▸ ⟨orbit', wins'⟩⟩
    have equal : moved family[j].1 (moved (family[j].1.inv.comp family[i].1) q) = moved family[i].1 q := by
      rw [← moved_comp]; exact congrArg (moved · q) (Perm.ext fun _ => Perm.to_back ..)
    rcases Nat.lt_or_gt_of_ne (Fin.val_ne_of_ne ne) with less | less
    · exact disjoint j i j.2 i.2 less _ (List.mem_map_of_mem hr) (List.mem_map.2 ⟨q, hq, equal.symm⟩)
    · exact disjoint i j i.2 j.2 less _ (List.mem_map_of_mem hq) (List.mem_map.2 ⟨_, hr, equal⟩)
  · exact ⟨_, _, lists.count _, lists.count _, of_decide_eq_true good⟩
  · intro wins
    obtain ⟨q, hq, _⟩ := (lists.members .A θ).1 ⟨⟨inΘ, .one, group ▸ .one, rfl⟩, wins⟩
    simp [show c.side .A = [] from of_decide_eq_true good] at hq

end ExactRetarget.Checker

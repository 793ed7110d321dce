import Checker.Census

/-! # `cover` on a finite space: every orbit is met -/

namespace ExactRetarget.Checker

open Spec Std

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f}

def tuples (values : List Rat) : (n : Nat) → List (List Rat)
  | 0 => [[]]
  | n + 1 => (tuples values n).flatMap fun rest => values.map (· :: rest)

theorem mem_tuples {values xs : List Rat} (h : ∀ x ∈ xs, x ∈ values) : xs ∈ tuples values xs.length := by
  induction xs with
  | nil => simp [tuples]
  | cons x rest ih => exact List.mem_flatMap.2 ⟨rest, ih (by grind), List.mem_map.2 ⟨x, h x (by simp), rfl⟩⟩

/-- The candidates, if they are single points and few. -/
def listing (gens : Option (List (Perm d))) : Candidates d → Option (List (Spot d))
  | .grid values =>
    if values.length ^ d * d ≤ budget then some ((tuples values d).map fun xs => .of fun i => xs.getD i 0) else none
  | .points listed => some (listed.map .of)
  | .orbit seed => (orbitOf gens (.of seed)).map (·.toList)
  | _ => none

theorem listing_complete {all} (h : listing P.generators P.space.candidates = some all) {v : Point K f} {θ}
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : ∃ p ∈ all, θ = atom p := by
  have inΘ := inΘ.2
  cases e : P.space.candidates <;> simp only [e, listing, reduceCtorEq] at h inΘ
  case grid values =>
    split at h <;> cases h
    obtain ⟨p, over, rfl⟩ := inΘ
    have := mem_tuples (values := values) (xs := List.ofFn p) (by simpa using over)
    exact ⟨_, List.mem_map.2 ⟨List.ofFn p, by simpa using this, rfl⟩, by simp [atom]⟩
  case points =>
    cases h
    obtain ⟨p, hp, rfl⟩ := inΘ
    exact ⟨_, List.mem_map.2 ⟨p, hp, rfl⟩, by simp [atom]⟩
  case orbit seed =>
    obtain ⟨set, found, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨φ, hφ, rfl⟩ := inΘ
    exact ⟨_, HashSet.mem_toList.2 ((mem_orbitOf found _).2 ⟨φ, hφ, rfl⟩), by rw [← act_atom]; simp [atom]⟩

/-- Takes a census of the orbit of each point that is not yet done. -/
def sweep (take : Spot d → Result (Census d)) (met : Census d → Bool) : List (Spot d) → HashSet (Spot d) → Result Unit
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
    exact (HashSet.mem_insertMany_list.1 old).imp id fun new => ⟨p, c, taken, by simpa using new, good⟩

def retargets (X Y : List (Spot d)) (n : Nat) (family : List (Element P)) : Bool :=
  family.length = n && family.all (fun φ => inside (image φ.1 X) Y) &&
    family.Pairwise fun φ ψ => apart (image φ.1 X) (image ψ.1 X)

/-- Whether one orbit meets the bound. -/
def meets (families : List (List (Element P))) (c : Census d) : Bound → Bool
  | .degreeAtLeast n => families.any (retargets (c.side .A) (c.side .B) n)
  | .tendencyAtLeast n => n * (c.side .A).length ≤ (c.side .B).length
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
  let test ← candidate P
  match listing P.generators P.space.candidates with
  | none => .error (.unconfirmed "the space is too large to list")
  | some all => do
    let v : Point Rat f := fun _ => 0
    sweep (census P test v) (fun c => meets (e.named c) c e.bound) (all.filter (member P test v)) ∅
    .ok [e.bound]

theorem Cover.onOrbits_sound (P : Problem d f) (e : Cover P) : Sound P (Cover.onOrbits P e) := by
  intro bounds h bound listed K _ _ laws unseen
  simp only [Cover.onOrbits, bind_ok, covered_ok, decide_eq_true_eq] at h
  obtain ⟨_, rfl, test, tests, h⟩ := h
  split at h
  · cases h
  rename_i all found
  obtain ⟨_, swept, h⟩ := bind_ok.1 h
  cases h
  rw [← List.mem_singleton.1 listed] at swept
  have met (S) (hS : P.settings K P.options unseen S) (θ) (inΘ : S.Θ θ) : S.G = InGroup P.generators ∧
      ∃ c : Census d, (∀ w, Lists S θ w (c.side w)) ∧ meets (e.named c) c bound := by
    obtain ⟨v, _, rfl⟩ := hS
    obtain rfl : v = Point.embed fun _ => 0 := funext fun i => i.elim0
    obtain ⟨p, hp, rfl⟩ := listing_complete found inΘ
    obtain ⟨q, c, taken, on, good⟩ :=
      (sweep_sound swept p (List.mem_filter.2 ⟨hp, (member_iff tests p).1 inΘ⟩)).resolve_left (by simp)
    exact ⟨rfl, c, census_lists laws unseen tests taken on, good⟩
  have lower : (∃ n, bound = .degreeAtLeast n) ∨ (∃ n, bound = .tendencyAtLeast n) ∨ bound = .neverA := by
    rw [List.mem_singleton.1 listed, Cover.bound]; split <;> simp
  rcases lower with ⟨n, rfl⟩ | ⟨n, rfl⟩ | rfl <;> intro S hS θ inΘ <;> obtain ⟨group, c, lists, good⟩ := met S hS θ inΘ
  · simp only [meets, List.any_eq_true, retargets, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, inside_iff,
      apart_iff, List.pairwise_iff_getElem] at good
    obtain ⟨family, _, ⟨rfl, into⟩, disjoint⟩ := good
    refine ⟨fun i => family[i].1, fun i => by rw [group]; exact family[i].2, fun η orbit wins i => ?_⟩
    obtain ⟨q, hq, rfl⟩ := ((lists .A).members η).1 ⟨orbit, wins⟩
    have lands := ((lists .B).mem _).1 (into family[i] (List.getElem_mem _) _ (List.mem_map_of_mem hq))
    rw [act_atom]
    refine ⟨lands.2, lands.1.1, fun j η' ne orbit' wins' equal => ?_⟩
    obtain ⟨r, hr, rfl⟩ := ((lists .A).members η').1 ⟨orbit', wins'⟩
    rw [act_atom, atom_inj] at equal
    rcases Nat.lt_or_gt_of_ne (Fin.val_ne_of_ne ne) with less | less
    · exact disjoint j i j.2 i.2 less _ (List.mem_map_of_mem hr) (List.mem_map.2 ⟨q, hq, equal⟩)
    · exact disjoint i j i.2 j.2 less _ (List.mem_map_of_mem hq) (List.mem_map.2 ⟨r, hr, equal.symm⟩)
  · exact ⟨_, _, (lists .A).count, (lists .B).count, of_decide_eq_true good⟩
  · intro wins
    obtain ⟨q, hq, _⟩ := ((lists .A).members θ).1 ⟨⟨inΘ, .one, group ▸ .one, rfl⟩, wins⟩
    simp [show c.side .A = [] from of_decide_eq_true good] at hq

end ExactRetarget.Checker

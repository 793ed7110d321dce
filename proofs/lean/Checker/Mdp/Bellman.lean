import Checker.Mdp.Estimates
import Checker.Method

/-! # `bellman`: A wins at some shown points of an orbit, and B can win only at those that are not shown -/

namespace ExactRetarget.Checker.Markov

open Spec Shape

variable {K : Type} [OrderedField K] {d f n : Nat} {P : Problem d f} {M : Mdp d f}

structure Shows (d n : Nat) where
  point : Spot d
  tilt : Rat
  pool : List (Solution n)

structure Bellman (d f n : Nat) where
  values : Spot f
  points : List (Shows d n)
  (forB forA : Nat)

def readBellman (M : Mdp d f) (j : Json) : Result (Bellman d f M.n) := do
  j.keys ["kind", "points", "count", "values"]
  let [b, a, _] ← (j.get "count").each (Json.atLeast 0) | refuse "a count has three parts"
  let points ← (j.get "points").each fun shown => do
    let .list [point, tilt, solutions] := shown | refuse "a shown point has three parts"
    let vectors : List (Spot M.n) ← solutions.each fun x => Decode.dense <$> Decode.sparse M.n x
    let pool := if M.criterion matches .average then (vectors.zip vectors.tail).zipIdx.filter (·.2 % 2 = 0) |>.map (·.1)
      else vectors.map (·, .replicate _ 0)
    return ⟨← Decode.point d point, ← tilt.number, pool⟩
  return ⟨← Decode.sized f (← (j.get "values").each Json.number), points, b, a⟩

/-- `may` holds at each point of Θ. A finding for A is about a point of Θ. -/
def Bellman.count (e : Bellman d f n) (gens : Option (List (Perm d))) (may : Spot d → Bool) (find : Shows d n → Finding) : Result (List Bound) := do
  let first ← need e.points.head? "no point is shown"
  let orbit ← need (orbitOf gens first.point) "the orbit is too large to list"
  require (e.points.all (·.point ∈ orbit) && 0 < e.forA) "the points do not lie on one orbit, or A wins at none"
  let found := e.points.map fun shown => (shown.point, find shown)
  let sure := once ((found.filter (·.2.forA)).map (·.1))
  let lost := Std.HashSet.ofList ((found.filter (·.2.notForB)).map (·.1))
  let maybe := orbit.toList.filter fun q => may q && !lost.contains q
  let enough := !sure.isEmpty && (maybe.length : Rat) / sure.length ≤ e.forB / e.forA
  covered (enough || found.all (·.2.settled)) "the solutions are not shown to settle the points"
  require enough s!"the points give at most {maybe.length} for B, and {sure.length} for A"
  .ok (consequences (.tendencyAtMost (e.forB / e.forA)))

theorem Bellman.count_sound {e : Bellman d f n} {gens may find bounds} (h : e.count gens may find = .ok bounds) {all : Settings K d} {S}
    (group : ∀ S, all S → S.G = InGroup gens) (mem : all S) (inside : ∀ q, S.Θ (atom q) → may q)
    (found : ∀ shown, ((find shown).forA → S.Θ (atom shown.point) ∧ S.Wins .A (atom shown.point)) ∧
      ((find shown).notForB → S.Θ (atom shown.point) → ¬S.Wins .B (atom shown.point))) : ∀ b ∈ bounds, b.Holds all := by
  simp only [count, bind_ok, need_ok, require_ok, covered_ok, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at h
  obtain ⟨first, -, orbit, listed, _, ⟨on, -⟩, _, -, _, ⟨some, enough⟩, h⟩ := h
  cases h
  refine fun b => consequences_hold (a := .tendencyAtMost _) group fun m greater => ?_
  refine tendency_of_points mem (group S mem) listed (by simpa using some) (once_nodup _) (fun q mq => ?_) (fun q mq inΘ wins => ?_) m
    (Std.lt_of_le_of_lt enough greater)
  · simp only [mem_once, List.filter_map, List.map_map, List.mem_map, List.mem_filter] at mq
    obtain ⟨shown, ⟨m, k⟩, rfl⟩ := mq
    exact ⟨on shown m, (found shown).1 k⟩
  · refine List.mem_filter.2 ⟨by simpa using mq, Bool.and_eq_true_iff.2 ⟨inside q inΘ, ?_⟩⟩
    rw [Bool.not_eq_true', ← Bool.not_eq_true, Std.HashSet.contains_ofList, List.contains_iff_mem]
    simp only [List.filter_map, List.map_map, List.mem_map, List.mem_filter]
    rintro ⟨shown, ⟨-, k⟩, rfl⟩
    exact (found shown).2 k inΘ wins

/-- Where the options are listed, no solution is needed. -/
def Bellman.listed (e : Bellman d f n) (P : Problem d f) : Result (List Bound) := do
  require (inRanges P e.values.point) "a free parameter is out of its range"
  let test ← candidate P
  e.count P.generators (member P test e.values.point) fun shown =>
    if member P test e.values.point shown.point then (winnerAt P e.values.point shown.point).elim .nothing .of else ⟨false, true, true⟩

theorem Bellman.listed_sound (e : Bellman d f n) : Sound P (e.listed P) := by
  intro bounds h b m K _ _ laws unseen
  simp only [listed, bind_ok, require_ok] at h
  obtain ⟨_, ranges, test, tests, h⟩ := h
  refine count_sound h (fun _ ⟨_, _, e⟩ => e ▸ rfl) (setting_mem ranges unseen) (fun q => (member_iff tests q).1) (fun shown => ?_) b m
  split
  case isFalse out => exact ⟨nofun, fun _ inΘ => (out ((member_iff tests _).1 inΘ)).elim⟩
  cases found : winnerAt P e.values.point shown.point
  · exact ⟨nofun, nofun⟩
  have inΘ := (member_iff (K := K) tests _).2 ‹_›
  have wins := wins_iff (K := K) laws found
  exact ⟨fun k => ⟨inΘ, .inl ((wins _).2 (of_decide_eq_true k).symm)⟩,
    fun k _ won => won.elim (fun won => of_decide_eq_true k ((wins _).1 won).symm) fun none => none.1 _ ((wins _).2 rfl)⟩

/-- Listed options, with `bellman` among the kinds of evidence. -/
def withBellman (P : Problem d f) (M : Mdp d f) : Method :=
  { plain P with piece := fun j => if kindOf j = "bellman" then at_ "bellman" (readBellman M j >>= (·.listed P)) else (plain P).piece j }

theorem withBellman_sound : (withBellman P M).Gives (Shown P) := by
  intro j bounds h
  simp only [withBellman] at h
  split at h
  · obtain ⟨e, -, h⟩ := bind_ok.1 (at_ok.1 h); exact e.listed_sound _ h
  · exact plain_sound P j _ h

end ExactRetarget.Checker.Markov

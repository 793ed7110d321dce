/-! # A set, and a sort, that Lean's kernel can run: the library's depend on the machine's word or on well-founded recursion -/

namespace ExactRetarget.Checker

variable {α : Type}

/-- A search tree on hashes, which are too disorderly to need balancing. -/
inductive Buckets (α : Type)
  | empty
  | node (key : Nat) (items : List α) (below above : Buckets α)

def Buckets.get (k : Nat) : Buckets α → List α
  | .empty => []
  | .node key items below above => bif k.beq key then items else bif k.ble key then below.get k else above.get k

def Buckets.add (k : Nat) (x : α) : Buckets α → Buckets α
  | .empty => .node k [x] .empty .empty
  | .node key items below above =>
    bif k.beq key then .node key (x :: items) below above
    else bif k.ble key then .node key items (below.add k x) above else .node key items below (above.add k x)

theorem Buckets.get_add (t : Buckets α) (j k x) : (t.add k x).get j = if j = k then x :: t.get j else t.get j := by
  induction t <;> simp only [add, get, cond_eq_ite, Nat.beq_eq, Nat.ble_eq] <;> repeat' split
  all_goals simp_all [get, cond_eq_ite]
  all_goals omega

/-- One more number in a hash. It stays below 2³¹, so compiled code seldom needs a big integer. -/
def stir (h n : Nat) : Nat := let x := (((h.mul 48271).add n).add 12345).mod 2147483647; ((x.mul x).add h).mod 2147483647

structure Bag (α : Type) [Hashable α] where
  toList : List α
  buckets : Buckets α
  distinct : toList.Nodup
  found : ∀ x, x ∈ buckets.get (hash x).toNat ↔ x ∈ toList

namespace Bag

variable [Hashable α] [DecidableEq α] {bag : Bag α} {x y : α}

instance : EmptyCollection (Bag α) := ⟨[], .empty, .nil, fun _ => .rfl⟩

instance : Membership α (Bag α) := ⟨fun bag x => x ∈ bag.toList⟩

instance : Decidable (x ∈ bag) := decidable_of_iff _ (bag.found x)

def size (bag : Bag α) : Nat := bag.toList.length

def insert (bag : Bag α) (x : α) : Bag α :=
  if old : x ∈ bag then bag else
    ⟨x :: bag.toList, bag.buckets.add (hash x).toNat x, List.nodup_cons.2 ⟨old, bag.distinct⟩, fun y => by
      rw [Buckets.get_add, List.mem_cons, ← bag.found]; split
      · exact List.mem_cons
      · exact ⟨.inr, fun h => h.resolve_left fun e => ‹¬(hash y).toNat = _› (by rw [e])⟩⟩

def insertMany (bag : Bag α) (xs : List α) : Bag α := xs.foldl insert bag

def ofList (xs : List α) : Bag α := insertMany ∅ xs

omit [DecidableEq α] in
@[simp] theorem mem_toList : x ∈ bag.toList ↔ x ∈ bag := .rfl

omit [DecidableEq α] in
@[simp] theorem not_mem_empty : ¬x ∈ (∅ : Bag α) := List.not_mem_nil

@[simp] theorem mem_insert : y ∈ bag.insert x ↔ y = x ∨ y ∈ bag := by
  unfold insert; split
  · exact ⟨.inr, fun h => h.elim (· ▸ ‹_›) id⟩
  · exact List.mem_cons

@[simp] theorem mem_insertMany {xs} : x ∈ bag.insertMany xs ↔ x ∈ bag ∨ x ∈ xs := by
  induction xs generalizing bag with
  | nil => simp [insertMany]
  | cons y rest ih => rw [insertMany, List.foldl, ← insertMany, ih]; simp [or_assoc, or_left_comm]

@[simp] theorem mem_ofList {xs} : x ∈ ofList xs ↔ x ∈ xs := by simp [ofList]

end Bag

def quicksort (less : α → α → Bool) : (fuel : Nat) → List α → List α
  | 0, xs => xs
  | _, [] => []
  | fuel + 1, x :: rest => quicksort less fuel (rest.filter (less · x)) ++ x :: quicksort less fuel (rest.filter (!less · x))

theorem quicksort_perm (less : α → α → Bool) (fuel xs) : (quicksort less fuel xs).Perm xs := by
  fun_induction quicksort less fuel xs
  case case3 a b => exact List.perm_middle.trans (((a.append b).trans (List.filter_append_perm ..)).cons _)
  all_goals exact .refl _

@[simp] theorem mem_quicksort {less : α → α → Bool} {fuel xs y} : y ∈ quicksort less fuel xs ↔ y ∈ xs := (quicksort_perm ..).mem_iff

end ExactRetarget.Checker

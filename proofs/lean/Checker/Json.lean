import Std.Data.HashSet
import Checker.Evidence

/-!
# JSON, and its plainest values

Lean's own parser is `partial`, and takes floats and duplicate keys, which the format refuses.
-/

namespace ExactRetarget.Checker

inductive Json
  | null | flag (b : Bool) | integer (k : Int) | text (s : String)
  | list (items : List Json) | object (fields : List (String × Json))

variable {α : Type}

def refuse (why : String) : Result α := .error (.refused why)

def leave (what : String) : Result α := .error (.unconfirmed what)

def expect (condition : Bool) (why : String) : Result Unit := if condition then .ok () else refuse why

/-- Names the place in any refusal. -/
def at_ (place : String) : Result α → Result α
  | .error (.refused why) => refuse s!"{place}: {why}"
  | result => result

/-- `0`, or digits with no leading zero. -/
def digits? (s : String) : Option Nat :=
  if s.all Char.isDigit && (s == "0" || !s.startsWith "0") && s.utf8ByteSize ≤ 8000 then s.toNat? else none

def signed? (s : String) : Option Int :=
  if s.startsWith "-" then (digits? (s.drop 1).toString).map fun n => -(n : Int) else (digits? s).map Int.ofNat

namespace Json

section
variable (bytes : ByteArray)

/-- NUL past the end. -/
def peek (i : Nat) : Char := Char.ofUInt8 (bytes[i]?.getD 0)

def skipWhile (test : Char → Bool) (start : Nat) : Nat := Id.run do
  for i in [start:bytes.size] do
    unless test (peek bytes i) do return i
  return bytes.size

def skip : Nat → Nat := skipWhile bytes (· ∈ [' ', '\n', '\r', '\t'])

def broken (i : Nat) : Result α := refuse s!"not JSON, or cut short, at byte {i}"

def slice (i j : Nat) : Result String := (String.fromUTF8? (bytes.extract i j)).elim (broken i) .ok

def hex (i : Nat) : Result Nat :=
  (List.range 4).foldlM (init := 0) fun n k =>
    ("0123456789abcdef".toList.idxOf? (peek bytes (i + k)).toLower).elim (broken i) (.ok <| 16 * n + ·)

/-- From just after the backslash. -/
def escape (i : Nat) : Result (Char × Nat) := do
  if peek bytes i != 'u' then
    let simple := "\"\\/bfnrt".toList.zip "\"\\/\x08\x0c\n\r\t".toList
    return (← (simple.lookup (peek bytes i)).elim (broken i) .ok, i + 1)
  let high ← hex bytes (i + 1)
  if high < 0xD800 || 0xDFFF < high then return (.ofNat high, i + 5)
  expect (high < 0xDC00 && peek bytes (i + 5) == '\\' && peek bytes (i + 6) == 'u') "a lone surrogate"
  let low ← hex bytes (i + 7)
  expect (0xDC00 ≤ low && low ≤ 0xDFFF) "a lone surrogate"
  return (.ofNat (0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00)), i + 11)

def string (start : Nat) : Result (String × Nat) := do
  if peek bytes start != '"' then broken start
  let mut (found, i) := ("", start + 1)
  for _ in [0:bytes.size] do
    let stop := skipWhile bytes (fun c => c != '"' && c != '\\' && ' ' ≤ c) i
    found := found ++ (← slice bytes i stop)
    if peek bytes stop == '"' then return (found, stop + 1)
    if peek bytes stop != '\\' then broken stop
    let (c, next) ← escape bytes (stop + 1)
    (found, i) := (found.push c, next)
  broken i

/-- Items with commas between them, from just after the opening bracket. -/
def separated (item : Nat → Result (α × Nat)) (closing : Char) (start : Nat) : Result (List α × Nat) := do
  let mut (found, i) := (#[], skip bytes start)
  if peek bytes i == closing then return ([], i + 1)
  for _ in [0:bytes.size] do
    let (x, stop) ← item i
    let stop := skip bytes stop
    (found, i) := (found.push x, skip bytes (stop + 1))
    if peek bytes stop == closing then return (found.toList, stop + 1)
    if peek bytes stop != ',' then broken stop
  broken i

def value : (depth : Nat) → Nat → Result (Json × Nat)
  | 0, _ => refuse "the nesting is past the limit"
  | depth + 1, i => do
    match peek bytes i with
    | '"' => let (s, stop) ← string bytes i; return (.text s, stop)
    | '[' => let (items, stop) ← separated bytes (value depth) ']' (i + 1); return (.list items, stop)
    | '{' =>
      let field (i : Nat) := do
        let (key, stop) ← string bytes i
        let colon := skip bytes stop
        if peek bytes colon != ':' then broken colon
        let (x, stop) ← value depth (skip bytes (colon + 1))
        return ((key, x), stop)
      let (fields, stop) ← separated bytes field '}' (i + 1)
      expect (fields.length ≤ 100 && (fields.map (·.1)).Nodup) "duplicate keys, or too many"
      return (.object fields, stop)
    | _ =>
      let stop := skipWhile bytes (fun c => c.isAlphanum || c == '-') i
      match ← slice bytes i stop with
      | "null" => return (.null, stop)
      | "true" => return (.flag true, stop)
      | "false" => return (.flag false, stop)
      | word => (signed? word).elim (broken i) fun k => .ok (.integer k, stop)

def parse : Result Json := do
  expect (bytes.size ≤ 20000000) "the size in bytes is past the limit"
  let start := if (bytes.extract 0 3).toList == [0xEF, 0xBB, 0xBF] then 3 else 0
  let (found, stop) ← value bytes 1000 (skip bytes start)
  if skip bytes stop == bytes.size then .ok found else broken stop

end

def isNull : Json → Bool | .null => true | _ => false

def items : Json → Result (List Json) | .list xs => .ok xs | _ => refuse "expected a list"

def each (j : Json) (read : Json → Result α) : Result (List α) := do (← j.items).mapM read

def pair {β : Type} (first : Json → Result α) (second : Json → Result β) : Json → Result (α × β)
  | .list [x, y] => do return (← first x, ← second y)
  | _ => refuse "expected a list of two"

def optional (j : Json) (read : Json → Result α) : Result (Option α) := if j.isNull then .ok none else some <$> read j

def str : Json → Result String | .text s => .ok s | _ => refuse "expected text"

def bool : Json → Result Bool | .flag b => .ok b | _ => refuse "expected true or false"

def choice (j : Json) (known : List (String × α)) : Result α := do
  (known.lookup (← j.str)).elim (refuse s!"expected one of {known.map (·.1)}") .ok

def word (j : Json) (known : List String) : Result String := j.choice (known.zip known)

def index (size : Nat) : Json → Result (Fin size)
  | .integer (.ofNat i) => if h : i < size then .ok ⟨i, h⟩ else refuse s!"found {i}, expected an index below {size}"
  | _ => refuse "expected an index"

def under (size : Nat) (j : Json) : Result Nat := (·.val) <$> j.index size

def number (j : Json) : Result Rat := do
  let s ← j.str
  let parts := s.splitOn "/"
  match signed? (parts.headD ""), parts.tail.map digits? with
  | some p, [] => if s != "-0" then return p
  | some p, [some q] => if q != 0 && !s.startsWith "-0" then return mkRat p q
  | _, _ => pure ()
  refuse "expected an exact number such as \"3/2\""

def whole (j : Json) : Result Int := do
  let q ← j.number
  expect (q.den = 1) "expected a whole number"
  return q.num

def atLeast (least : Nat) (j : Json) : Result Nat := do
  let k ← j.whole
  expect (least ≤ k) s!"expected a whole number from {least} up"
  return k.toNat

/-- `none` is `inf`. -/
def extended (read : Json → Result α) : Json → Result (Option α)
  | .text "inf" => .ok none
  | j => some <$> read j

def field? (j : Json) (key : String) : Option Json := match j with | .object fields => fields.lookup key | _ => none

/-- `null` if it is missing, so `keys` comes first. -/
def get (j : Json) (key : String) : Json := (j.field? key).getD .null

/-- It is an object with exactly these keys. -/
def keys (j : Json) (expected : List String) : Result Unit :=
  let exact := match j with | .object fields => (fields.map (·.1)).isPerm expected | _ => false
  expect exact s!"expected an object with exactly the keys {expected}"

end Json

end ExactRetarget.Checker

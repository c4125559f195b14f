//! Compiled texts. A stored function is known by its text and its line, so that it outlasts Luau's
//! bytecode, and its place among the other functions finds it again once the file has been saved.

use crate::data::{Chunk, Code};
use crate::script::vm::{Item, Object, Paused, Pinned, Prototype, Vm};
use mlua::Table;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// Luau's name for a file starts with this.
const FILE: char = '@';
/// Any other chunk is named this and then its whole text. Luau's messages cut a name at a newline.
const TEXT: char = '\n';
/// How many texts that are no files are kept compiled.
const MOST_TEXTS: usize = 256;

#[derive(Default)]
pub struct Chunks {
    by_text: RefCell<HashMap<Arc<Chunk>, Rc<Compiled>>>,
    /// The chunks of files, by the address of each of their prototypes.
    by_prototype: RefCell<FxHashMap<usize, Rc<Compiled>>>,
    texts: RefCell<Vec<Arc<Chunk>>>,
}

struct Compiled {
    main: Pinned,
    /// In the order of the text, so the first is the chunk itself.
    functions: Vec<Function>,
    /// Indices into `functions`, by [`Prototype::number`].
    places: FxHashMap<u32, usize>,
}

struct Function {
    code: Arc<Code>,
    /// The function that it is written in, and its place among the prototypes of that.
    outer: Option<(usize, usize)>,
    name: Vec<u8>,
}

impl Chunks {
    /// Whether it is a script's code, and not the host's own.
    pub fn is_script(code: Prototype) -> bool {
        matches!(code.source().first().copied().map(char::from), Some(FILE | TEXT))
    }

    /// How many files have been compiled, each with native code that Luau never frees.
    pub fn files(&self) -> usize {
        self.by_text.borrow().len() - self.texts.borrow().len()
    }

    /// A function that runs `chunk` with these `globals`.
    pub fn load(&self, vm: &Vm, chunk: &Chunk, globals: &Table) -> mlua::Result<mlua::Function> {
        let (compiled, paused) = (self.compiled(vm, chunk)?, vm.paused());
        let main = compiled.instantiate(&paused, 0).map_err(mlua::Error::runtime)?;
        main.set(Item::FIRST, paused.of(globals)?);
        vm.lua.unpack(paused.value(main)?)
    }

    /// Whether the top level of `chunk` reads its `...`.
    pub fn reads_varargs(&self, vm: &Vm, chunk: &Chunk) -> bool {
        let reads =
            |compiled: Rc<Compiled>| Some(compiled.prototype(&vm.paused(), 0)?.reads_varargs());
        chunk.text.contains("...") && self.compiled(vm, chunk).ok().and_then(reads) == Some(true)
    }

    fn compiled(&self, vm: &Vm, chunk: &Chunk) -> mlua::Result<Rc<Compiled>> {
        if let Some(known) = self.by_text.borrow().get(chunk) {
            return Ok(known.clone());
        }
        let name = match &chunk.file {
            Some(file) => format!("{FILE}{file}"),
            None => format!("{TEXT}{}", chunk.text),
        };
        let main = vm.compile(&name, &chunk.text, chunk.file.is_some() || self.is_first())?;
        let (chunk, paused) = (Arc::new(chunk.clone()), vm.paused());
        let main = paused.of(main)?;
        let mut compiled = Compiled {
            main: paused.pin(main),
            functions: Vec::new(),
            places: FxHashMap::default(),
        };
        let mut addresses = Vec::new();
        let mut waiting =
            Vec::from_iter(main.object().and_then(Object::prototype).map(|p| (p, None)));
        let mut on_line: FxHashMap<u32, u32> = FxHashMap::default();
        while let Some((code, outer)) = waiting.pop() {
            let place = compiled.functions.len();
            // A function that Luau has inlined is met more than once.
            if *compiled.places.entry(code.number()).or_insert(place) != place {
                continue;
            }
            let count = on_line.entry(code.line()).or_default();
            let written = Code { chunk: chunk.clone(), line: code.line(), earlier: *count };
            *count += 1;
            compiled.functions.push(Function {
                code: written.into(),
                outer,
                name: code.name().into(),
            });
            addresses.push(code.address());
            let mut inner: Vec<_> =
                code.inner().zip(0..).map(|(p, i)| (p, Some((place, i)))).collect();
            inner.sort_by_key(|(code, _)| std::cmp::Reverse((code.line(), code.number())));
            waiting.extend(inner);
        }

        let (compiled, mut texts) = (Rc::new(compiled), self.texts.borrow_mut());
        let mut by_text = self.by_text.borrow_mut();
        if chunk.file.is_some() {
            let entries = addresses.into_iter().map(|address| (address, compiled.clone()));
            self.by_prototype.borrow_mut().extend(entries);
        } else {
            if texts.len() == MOST_TEXTS {
                texts.drain(..).for_each(|old| drop(by_text.remove(&old)));
            }
            texts.push(chunk.clone());
        }
        by_text.insert(chunk, compiled.clone());
        Ok(compiled)
    }

    /// The first chunk to be compiled is `iterators.lua`, which gets native code as a file does.
    fn is_first(&self) -> bool {
        self.by_text.borrow().is_empty()
    }

    /// The chunk of `code`, and its place there.
    fn locate(&self, vm: &Vm, code: Prototype) -> Option<(Rc<Compiled>, usize)> {
        let of_file = self.by_prototype.borrow().get(&code.address()).cloned();
        let compiled = of_file.or_else(|| {
            let text = str::from_utf8(code.source()).ok()?.strip_prefix(TEXT)?.to_owned();
            self.compiled(vm, &Chunk { file: None, text }).ok()
        })?;
        let place = *compiled.places.get(&code.number())?;
        Some((compiled, place))
    }

    pub fn code_of(&self, vm: &Vm, code: Prototype) -> Option<Arc<Code>> {
        self.locate(vm, code).map(|(compiled, place)| compiled.functions[place].code.clone())
    }

    /// A new function, with the common globals and upvalues of nil.
    pub fn instantiate<'p>(
        &self,
        vm: &Vm,
        paused: &'p Paused,
        code: &Code,
    ) -> Result<Object<'p>, String> {
        let compiled = self.compiled(vm, &code.chunk).map_err(|error| error.to_string())?;
        let is_it = |f: &Function| (f.code.line, f.code.earlier) == (code.line, code.earlier);
        compiled
            .instantiate(paused, compiled.functions.iter().position(is_it).unwrap_or(usize::MAX))
    }

    /// What takes the place of `old` in `chunk`, a later or an earlier text of its file.
    pub fn counterpart(&self, vm: &Vm, old: Prototype, chunk: &Chunk) -> Option<Arc<Code>> {
        let ((old, place), new) = (self.locate(vm, old)?, self.compiled(vm, chunk).ok()?);
        Some(new.functions[old.counterpart(place, &new)?].code.clone())
    }
}

impl Compiled {
    fn instantiate<'p>(&self, paused: &'p Paused, place: usize) -> Result<Object<'p>, String> {
        let code = self.prototype(paused, place).ok_or("a stored function cannot be found")?;
        Ok(code.instantiate())
    }

    fn prototype<'p>(&self, paused: &'p Paused, place: usize) -> Option<Prototype<'p>> {
        match self.functions.get(place)?.outer {
            Some((outer, index)) => self.prototype(paused, outer)?.inner().nth(index),
            None => paused.get(&self.main).object()?.prototype(),
        }
    }

    /// The function in `other` that matches the one at `place`. The candidates have the same name
    /// and a matching enclosing function. It prefers one whose first line reads the same, then the
    /// one in the same position if their number is unchanged, then the one with the closest text.
    fn counterpart(&self, place: usize, other: &Self) -> Option<usize> {
        let function = &self.functions[place];
        let Some((outer, _)) = function.outer else { return Some(0) };
        let ours = self.namesakes(outer, &function.name);
        let theirs = other.namesakes(self.counterpart(outer, other)?, &function.name);
        let line = self.first_line(place);
        let alike = |chunk: &Self, places: &[usize]| -> Vec<usize> {
            places.iter().copied().filter(|&place| chunk.first_line(place) == line).collect()
        };
        let same_turn = |ours: &[usize], theirs: &[usize]| {
            let turn = ours.iter().position(|&own| own == place)?;
            (ours.len() == theirs.len()).then(|| theirs[turn])
        };
        same_turn(&alike(self, &ours), &alike(other, &theirs))
            .or_else(|| same_turn(&ours, &theirs))
            .or_else(|| {
                let (our_texts, their_texts) = (self.texts(&ours), other.texts(&theirs));
                let turn = ours.iter().position(|&own| own == place)?;
                let found = most_alike(&our_texts[turn], &their_texts)?;
                (most_alike(&their_texts[found], &our_texts)? == turn).then(|| theirs[found])
            })
    }

    /// The first few lines of each of the functions at `places`, stopping where the next begins.
    fn texts(&self, places: &[usize]) -> Vec<String> {
        const MOST_LINES: usize = 8;
        let lines: Vec<&str> = self.functions[0].code.chunk.text.lines().collect();
        let start = |turn: usize| Some(self.functions[*places.get(turn)?].code.line as usize);
        let text = |turn: usize| {
            let first = start(turn).unwrap_or(1);
            let count = start(turn + 1).map_or(MOST_LINES, |next| next.saturating_sub(first));
            lines.iter().skip(first.saturating_sub(1)).take(count.clamp(1, MOST_LINES)).copied()
        };
        (0..places.len()).map(|turn| text(turn).collect()).collect()
    }

    fn namesakes(&self, outer: usize, name: &[u8]) -> Vec<usize> {
        let is_one = |f: &Function| f.name == name && f.outer.is_some_and(|(at, _)| at == outer);
        (0..self.functions.len()).filter(|&place| is_one(&self.functions[place])).collect()
    }

    fn first_line(&self, place: usize) -> &str {
        let code = &self.functions[place].code;
        code.chunk.text.lines().nth(code.line.saturating_sub(1) as usize).unwrap_or_default().trim()
    }
}

/// The place of the first of `texts` that is most like `text`, if it is much like it.
fn most_alike(text: &str, texts: &[String]) -> Option<usize> {
    const LEAST_LIKENESS: f64 = 0.6;
    let likeness = texts.iter().map(|other| strsim::sorensen_dice(text, other)).enumerate().rev();
    let (place, likeness) = likeness.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (likeness >= LEAST_LIKENESS).then_some(place)
}

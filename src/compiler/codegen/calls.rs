//! Calls, displays and unpacking: all that may hold a `*` or `**` (Python/compile.c).

use super::*;

/// A dict display is built in parts of at most this many entries.
const MAX_DICT_PART: usize = 0xffff;

impl<'a> Compiler<'a, '_> {
    /// Pushes `items` after the `pushed` values that are there. Each run between starred items is packed by `pack`.
    /// Returns the number of iterables, and of the values after the last.
    fn push_runs(&mut self, mut pushed: usize, items: &'a [Expr], pack: u8) -> Result<(usize, usize)> {
        let mut iterables = 0;
        for item in items {
            if let ExprKind::Starred { value, .. } = &item.kind {
                iterables += self.pack_run(std::mem::take(&mut pushed), pack) + 1;
                self.expr(value)?;
            } else {
                self.expr(item)?;
                pushed += 1;
            }
        }
        Ok((iterables, pushed))
    }

    /// Returns the number of iterables that it made.
    fn pack_run(&mut self, length: usize, pack: u8) -> usize {
        if length > 0 {
            self.emit_with(pack, length);
        }
        usize::from(length > 0)
    }

    pub(super) fn starunpack_helper(&mut self, items: &'a [Expr], build: u8, pack: u8, join: u8) -> Result<()> {
        match self.push_runs(0, items, pack)? {
            (0, count) => self.emit_with(build, count),
            (iterables, last_run) => {
                let iterables = iterables + self.pack_run(last_run, pack);
                self.emit_with(join, iterables);
            }
        }
        Ok(())
    }

    pub(super) fn assignment_helper(&mut self, targets: &'a [Expr]) -> Result<()> {
        match targets.iter().position(Expr::is_starred) {
            None => self.emit_with(UNPACK_SEQUENCE, targets.len()),
            Some(before) => {
                let after = &targets[before + 1..];
                if before > 0xff || after.len() >= (i32::MAX >> 8) as usize {
                    return self.error("too many expressions in star-unpacking assignment");
                }
                if after.iter().any(Expr::is_starred) {
                    return self.error("two starred expressions in assignment");
                }
                self.emit_with(UNPACK_EX, before | after.len() << 8);
            }
        }
        self.exprs(targets.iter().map(|target| match &target.kind {
            ExprKind::Starred { value, .. } => value,
            _ => target,
        }))
    }

    #[inline(never)]
    pub(super) fn compiler_dict(&mut self, keys: &'a [Option<Expr>], mut values: &'a [Expr]) -> Result<()> {
        let mut parts = 0;
        for keys in keys.chunk_by(|a, b| a.is_some() && b.is_some()).flat_map(|run| run.chunks(MAX_DICT_PART)) {
            let these;
            (these, values) = values.split_at(keys.len());
            if keys[0].is_some() {
                self.compiler_subdict(keys, these)?
            } else {
                self.expr(&these[0])?
            }
            parts += 1;
        }
        match keys.last() {
            None => self.emit(BUILD_MAP),
            Some(Some(_)) if parts == 1 => {}
            Some(_) => self.emit_with(BUILD_MAP_UNPACK, parts),
        }
        Ok(())
    }

    fn compiler_subdict(&mut self, keys: &'a [Option<Expr>], values: &'a [Expr]) -> Result<()> {
        match keys.iter().flatten().map(Expr::constant).collect() {
            Some(constant_keys) if keys.len() > 1 => {
                self.exprs(values)?;
                self.load_const(Constant::Tuple(constant_keys));
                self.emit_with(BUILD_CONST_KEY_MAP, keys.len());
            }
            _ => {
                self.exprs(keys.iter().flatten().zip(values).flat_map(|(key, value)| [key, value]))?;
                self.emit_with(BUILD_MAP, keys.len());
            }
        }
        Ok(())
    }

    pub(super) fn compiler_call(
        &mut self,
        function: &'a Expr,
        args: &'a [Expr],
        keywords: &'a [Keyword],
    ) -> Result<()> {
        // `owner.name(a, b)` needs no bound method.
        if let ExprKind::Attribute { value: owner, attr, .. } = &function.kind
            && keywords.is_empty()
            && !args.iter().any(Expr::is_starred)
        {
            self.expr(owner)?;
            self.emit_named(LOAD_METHOD, attr);
            self.exprs(args)?;
            self.emit_with(CALL_METHOD, args.len());
            return Ok(());
        }
        self.expr(function)?;
        self.compiler_call_helper(0, args, keywords)
    }

    /// Calls the function on the stack, above which are its first `pushed` arguments.
    #[inline(never)]
    pub(super) fn compiler_call_helper(
        &mut self,
        pushed: usize,
        args: &'a [Expr],
        keywords: &'a [Keyword],
    ) -> Result<()> {
        let (iterables, positional) = self.push_runs(pushed, args, BUILD_TUPLE)?;
        if iterables == 0 && keywords.is_empty() {
            self.emit_with(CALL_FUNCTION, positional);
            return Ok(());
        }
        if iterables == 0 && keywords.iter().all(|keyword| keyword.arg.is_some()) {
            self.values_then_names(keywords)?;
            self.emit_with(CALL_FUNCTION_KW, positional + keywords.len());
            return Ok(());
        }
        match iterables + self.pack_run(positional, BUILD_TUPLE) {
            0 => self.emit(BUILD_TUPLE),
            1 => {}
            count => self.emit_with(BUILD_TUPLE_UNPACK_WITH_CALL, count),
        }
        let mut mappings = 0;
        for run in keywords.chunk_by(|a, b| a.arg.is_some() && b.arg.is_some()) {
            self.compiler_subkwargs(run)?;
            mappings += 1;
        }
        if mappings > 1 {
            self.emit_with(BUILD_MAP_UNPACK_WITH_CALL, mappings);
        }
        self.emit_with(CALL_FUNCTION_EX, usize::from(mappings > 0));
        Ok(())
    }

    fn values_then_names(&mut self, keywords: &'a [Keyword]) -> Result<()> {
        self.exprs(keywords.iter().map(|keyword| &keyword.value))?;
        self.load_names(keywords.iter().filter_map(|keyword| keyword.arg.clone()));
        Ok(())
    }

    /// Pushes one mapping: that of a `**`, or a dict of a run of keywords.
    fn compiler_subkwargs(&mut self, run: &'a [Keyword]) -> Result<()> {
        match run {
            [Keyword { arg: None, value }] => self.expr(value)?,
            [Keyword { arg: Some(name), value }] => {
                self.load_const(Constant::Identifier(name.clone()));
                self.expr(value)?;
                self.emit_with(BUILD_MAP, 1);
            }
            _ => {
                self.values_then_names(run)?;
                self.emit_with(BUILD_CONST_KEY_MAP, run.len());
            }
        }
        Ok(())
    }
}

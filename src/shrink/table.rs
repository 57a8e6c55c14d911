//! Passes over function tables.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use walrus::ir::{self, BinaryOp, Instr, InstrLocId, UnaryOp, Visitor, VisitorMut};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind, GlobalKind, Module,
    TableId, TypeId, ValType,
};

/// Drops the table entries whose signature no live `call_indirect` uses, such as the `Debug` methods in a vtable. To
/// call one was a trap, and still is. A table that the host can reach, or that code reads or writes, is left alone.
pub fn drop_unreachable(module: &mut Module) {
    let Some(entries) = private_entries(module) else { return };
    let Some(live) = live_functions(module, &entries) else { return };
    if entries.iter().all(|entry| live.contains(entry)) {
        return;
    }
    let mut trap = FunctionBuilder::new(&mut module.types, &[], &[]);
    trap.func_body().unreachable();
    let trap = trap.finish(Vec::new(), &mut module.funcs);
    for element in module.elements.iter_mut() {
        if let ElementItems::Functions(functions) = &mut element.items {
            functions.iter_mut().filter(|function| !live.contains(function)).for_each(|function| *function = trap);
        }
    }
}

/// The functions in the module's tables, if it is plain that only its own code can get at them.
fn private_entries(module: &Module) -> Option<Vec<FunctionId>> {
    let holds_reference = |kind: &GlobalKind| matches!(kind, GlobalKind::Local(ConstExpr::RefFunc(_)));
    // With subtypes, a call can reach a function of another signature than its own.
    let is_plain = module.types.iter().all(|ty| ty.is_function() && ty.supertype.is_none())
        && module.tables.iter().all(|table| table.init.is_none())
        && !module.globals.iter().any(|global| holds_reference(&global.kind));
    let mut entries = Vec::new();
    for element in module.elements.iter() {
        let (ElementKind::Active { table, .. }, ElementItems::Functions(functions)) = (&element.kind, &element.items)
        else {
            return None;
        };
        if module.tables.get(*table).import.is_some() || module.exports.get_exported_table(*table).is_some() {
            return None;
        }
        entries.extend(functions);
    }
    is_plain.then_some(entries)
}

/// The functions that can run; or nothing, if one of them uses a table of functions for more than calls.
fn live_functions(module: &Module, entries: &[FunctionId]) -> Option<HashSet<FunctionId>> {
    let exported = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(function) => Some(function),
        _ => None,
    });
    let pending = exported.chain(module.start).collect();
    let mut reach = Reach { module, entries, pending, called: HashSet::new(), touches_table: false };
    let mut live = HashSet::new();
    while let Some(function) = reach.pending.pop() {
        if live.insert(function)
            && let FunctionKind::Local(body) = &module.funcs.get(function).kind
        {
            ir::dfs_in_order(&mut reach, body, body.entry_block());
        }
    }
    (!reach.touches_table).then_some(live)
}

struct Reach<'a> {
    module: &'a Module,
    entries: &'a [FunctionId],
    pending: Vec<FunctionId>,
    /// The signatures of the indirect calls seen so far.
    called: HashSet<TypeId>,
    touches_table: bool,
}

impl Visitor<'_> for Reach<'_> {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.pending.push(*function);
    }

    fn visit_instr(&mut self, instruction: &Instr, _: &InstrLocId) {
        match instruction {
            Instr::CallIndirect(ir::CallIndirect { ty, .. })
            | Instr::ReturnCallIndirect(ir::ReturnCallIndirect { ty, .. })
                if self.called.insert(*ty) =>
            {
                let signature = |ty| self.module.types.params_results(ty);
                let fits = |entry: &&FunctionId| signature(self.module.funcs.get(**entry).ty()) == signature(*ty);
                self.pending.extend(self.entries.iter().filter(fits));
            }
            Instr::TableGet(ir::TableGet { table }) | Instr::TableCopy(ir::TableCopy { src: table, .. }) => {
                self.touches_table |= !self.module.tables.get(*table).elem_segments.is_empty();
            }
            _ => {}
        }
    }
}

/// Turns each `table.fill`, which Binaryen 116 cannot read, into a call to a function that does the same with a loop.
pub fn lower_fill(module: &mut Module) {
    struct Find(BTreeSet<TableId>);
    impl Visitor<'_> for Find {
        fn visit_table_fill(&mut self, fill: &ir::TableFill) {
            self.0.insert(fill.table);
        }
    }

    struct Replace(BTreeMap<TableId, FunctionId>);
    impl VisitorMut for Replace {
        fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
            if let Instr::TableFill(fill) = instruction
                && let Some(&func) = self.0.get(&fill.table)
            {
                *instruction = ir::Call { func }.into();
            }
        }
    }

    let mut filled = Find(BTreeSet::new());
    module.funcs.iter_local().for_each(|(_, body)| ir::dfs_in_order(&mut filled, body, body.entry_block()));
    filled.0.retain(|table| !module.tables.get(*table).table64);
    if filled.0.is_empty() {
        return;
    }
    let mut replace = Replace(filled.0.into_iter().map(|table| (table, add_fill(module, table))).collect());
    for (_, body) in module.funcs.iter_local_mut() {
        ir::dfs_pre_order_mut(&mut replace, body, body.entry_block());
    }
}

fn add_fill(module: &mut Module, table: TableId) -> FunctionId {
    let parameters = [ValType::I32, ValType::Ref(module.tables.get(table).element_ty), ValType::I32];
    let [start, value, count] = parameters.map(|ty| module.locals.add(ty));
    let mut function = FunctionBuilder::new(&mut module.types, &parameters, &[]);
    let mut body = function.func_body();

    // A fill that does not fit traps before it writes anything. The sum is taken in 64 bits, where it cannot wrap.
    body.local_get(start).unop(UnaryOp::I64ExtendUI32).local_get(count).unop(UnaryOp::I64ExtendUI32);
    body.binop(BinaryOp::I64Add).table_size(table).unop(UnaryOp::I64ExtendUI32).binop(BinaryOp::I64GtU);
    body.if_else(None, |too_far| _ = too_far.unreachable(), |_| {});
    body.loop_(None, |each| {
        let again = each.id();
        let set_last = |more: &mut walrus::InstrSeqBuilder| {
            more.local_get(count).i32_const(1).binop(BinaryOp::I32Sub).local_tee(count);
            more.local_get(start).binop(BinaryOp::I32Add).local_get(value).table_set(table).br(again);
        };
        each.local_get(count).if_else(None, set_last, |_| {});
    });
    function.finish(vec![start, value, count], &mut module.funcs)
}

//! What each built-in function does to the values that go in.

use std::rc::Rc;

use super::{
    Flow, Walk,
    expression::{logic, reader_test},
    probe::{Datum, judge},
    value::{Known, Probed, Value},
};
use crate::{Condition, Passage, TestKind, passage::FORMS};

/// A long chain of replacements could be a cipher.
const MAX_PROBED_DEPTH: usize = 12;

/// `None` for a name that is not listed here, which may be a user's function.
pub(super) fn passage_of(function: &str) -> Option<Passage> {
    Some(match function {
        "lower" | "lcase" | "upper" | "ucase" | "initcap" | "trim" | "ltrim" | "rtrim" | "btrim" | "string"
        | "coalesce" | "nvl" | "ifnull" | "nullif" | "max" | "min" | "first" | "last" | "first_value"
        | "last_value" | "any_value" | "max_by" | "min_by" | "lag" | "lead" | "nth_value" | "mode" | "greatest"
        | "least" | "if" | "iff" | "nvl2" | "date" | "int" | "bigint" | "double" | "decimal" | "timestamp"
        | "explode" | "explode_outer" | "posexplode" | "posexplode_outer" | "inline" | "inline_outer" | "stack"
        | "transform" | "filter" => Passage::Same,
        "concat" | "concat_ws" | "collect_list" | "collect_set" | "array_agg" | "listagg" | "string_agg" | "array"
        | "struct" | "named_struct" | "map" | "to_json" | "to_csv" | "to_xml" | "from_json" | "parse_json"
        | "base64" | "unbase64" | "hex" | "unhex" | "reverse" | "encode" | "decode" | "binary" | "url_encode"
        | "url_decode" | "format_string" | "printf" | "array_join" | "array_distinct" | "array_sort" | "sort_array"
        | "array_union" | "array_max" | "array_min" | "array_compact" | "array_append" | "array_repeat"
        | "arrays_zip" | "flatten" | "map_keys" | "map_values" | "map_entries" | "map_from_arrays"
        | "map_from_entries" | "map_concat" | "elt" | "get" | "element_at" | "try_element_at" | "get_json_object"
        | "json_tuple" | "to_date" | "to_timestamp" | "date_add" | "date_sub" | "round" | "abs" | "+" | "-" | "*"
        | "/" => Passage::Changed,
        "sha" | "sha1" | "sha2" | "md5" | "hash" | "xxhash64" | "crc32" | "length" | "len" | "char_length"
        | "character_length" | "instr" | "locate" | "position" | "charindex" | "like" | "rlike" | "regexp_like"
        | "contains" | "startswith" | "endswith" | "array_contains" | "exists" | "forall" | "not" => Passage::Hidden,
        "count"
        | "count_if"
        | "approx_count_distinct"
        | "isnull"
        | "isnotnull"
        | "size"
        | "cardinality"
        | "array_size"
        | "typeof"
        | "grouping"
        | "is_member"
        | "is_account_group_member"
        | "current_user"
        | "session_user"
        | "user" => Passage::Counted,
        "left" | "right" | "substring" | "substr" | "split" | "split_part" | "substring_index" | "replace"
        | "repeat" | "lpad" | "rpad" | "overlay" | "regexp_replace" | "regexp_extract" | "regexp_substr" | "mask"
        | "translate" | "sum" | "avg" | "current_recipient" => Passage::Unknown,
        _ => return None,
    })
}

/// Words that stand in an expression without being a column.
pub(super) fn is_bare_word(word: &str) -> bool {
    const WORDS: &[&str] = &[
        "current_user",
        "session_user",
        "current_date",
        "current_timestamp",
        "year",
        "quarter",
        "month",
        "week",
        "day",
        "dayofyear",
        "hour",
        "minute",
        "second",
        "millisecond",
        "microsecond",
        "_metadata",
    ];
    WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

impl Walk<'_> {
    pub(super) fn builtin(&mut self, function: &str, mut arguments: Vec<Value>) -> Value {
        if let Some(value) = self.reader_function(function, &arguments).or_else(|| self.probe(function, &arguments)) {
            return value;
        }
        let passage = passage_of(function).unwrap_or(Passage::Unknown);
        match (function, arguments.len()) {
            ("if" | "iff" | "nvl2", 3) => {
                let test = arguments.remove(0);
                let test = if function == "nvl2" { test.through(Passage::Counted) } else { test };
                Value::choose(vec![(test, arguments.remove(0))], arguments.remove(0))
            }
            ("not", 1) => logic([arguments.remove(0)], |[it]| !it),
            ("lower" | "lcase" | "trim", 1) if matches!(arguments[0].known, Known::Login(_)) => arguments.remove(0),
            // A group test is never null.
            ("coalesce" | "nvl" | "ifnull", 1..) if matches!(arguments[0].truth(), Condition::Test(_)) => {
                arguments.remove(0)
            }
            ("nullif" | "max_by" | "min_by" | "filter", 2) => {
                Value::of([arguments.remove(0), arguments.remove(0).through(Passage::Hidden)], passage)
            }
            ("transform", 2) => arguments.remove(1).through(Passage::Changed),
            ("get" | "element_at" | "try_element_at", 2) if matches!(arguments[0].known, Known::Probed(_)) => {
                Value::of(arguments, Passage::Unknown)
            }
            ("named_struct", _) => {
                // Fields do not keep their own fields, which would let a chain of structs grow without bound.
                let flat = |value: &Value| {
                    if let Known::Struct(_) = value.known {
                        value.clone().knowing(Known::Nothing)
                    } else {
                        value.clone()
                    }
                };
                let fields = arguments
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[name, value]| Some((name.string()?.as_str().into(), flat(value))));
                let known = fields.collect::<Option<_>>().map_or(Known::Nothing, Known::Struct);
                Value::of(arguments, passage).knowing(known)
            }
            _ if function.contains("explode") => Value::of(arguments.into_iter().map(Value::item), passage),
            _ => Value::of(arguments, passage),
        }
    }

    fn reader_function(&mut self, function: &str, arguments: &[Value]) -> Option<Value> {
        let caller = self.calls.first().copied();
        let group = |kind| {
            arguments
                .first()
                .and_then(Value::string)
                .map_or(Condition::Unknown, |name| reader_test(kind, &name, caller))
        };
        let known = match function {
            "is_account_group_member" => Known::Truth(group(TestKind::AccountGroup)),
            "is_member" => Known::Truth(group(TestKind::WorkspaceGroup)),
            "current_user" | "session_user" | "user" => Known::Login(caller),
            "current_recipient" => Known::Truth(Condition::Unknown),
            _ => return None,
        };
        self.reader_tests += 1;
        Some(known.into())
    }

    /// Runs a text function whose arguments are constants, or all come from one input.
    fn probe(&mut self, function: &str, arguments: &[Value]) -> Option<Value> {
        let passage = passage_of(function)?;
        let (mut input, mut depth): (Option<&[Flow]>, usize) = (None, 0);
        for argument in arguments {
            let own = match &argument.known {
                Known::Constant(_) => continue,
                Known::Probed(probed) => {
                    depth = depth.max(probed.depth);
                    &probed.input
                }
                _ if argument.flows.is_empty() => return None,
                _ => &argument.flows,
            };
            if *input.get_or_insert(own) != *own {
                return None;
            }
        }
        let cuts_or_measures = matches!(passage, Passage::Unknown | Passage::Hidden);
        if depth >= MAX_PROBED_DEPTH || (input.is_some() && depth == 0 && !cuts_or_measures) {
            return None;
        }
        let mut run = |form: usize| {
            let made_up = Datum::input(form);
            let data = arguments.iter().map(|argument| match &argument.known {
                Known::Constant(datum) => datum,
                Known::Probed(probed) => &probed.results[form],
                _ => &made_up,
            });
            self.analyzer.interpreter.call(function, &data.collect::<Vec<_>>())
        };
        let Some(input) = input else { return Some(Known::Constant(run(0)?).into()) };
        let results: Vec<Datum> = (0..FORMS).map(run).collect::<Option<_>>()?;
        let value = Value { flows: input.to_vec(), known: Known::Nothing }.through(judge(&results));
        self.work += 4 * FORMS;
        Some(value.knowing(Known::Probed(Rc::new(Probed { input: input.to_vec(), results, depth: depth + 1 }))))
    }
}

pub(crate) fn is_builtin(function: &str) -> bool {
    passage_of(function).is_some()
}

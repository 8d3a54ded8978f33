//! Writes a workbook as its rows come, so that it needs memory only for their distinct texts.
//!
//! `rust_xlsxwriter` takes as long for three fifths of a usual estate's cells as the whole pack may.

use std::{
    borrow::Cow,
    fmt::NumBuffer,
    io::{self, Cursor, Write},
};

use grantmap_engine::{Row, Sheet};
use grantmap_model::Strings;
use quick_xml::escape::partial_escape;
use zip::{ZipWriter, write::SimpleFileOptions};

/// Excel's limits: rows below the header, and UTF-16 units in a cell.
pub const MOST_ROWS: u64 = (1 << 20) - 1;
const LONGEST_TEXT: usize = 32_767;

/// The columns that hold counts. Every other cell is text, whatever it looks like.
const COUNTS: &[&str] = &[
    "people",
    "objects",
    "gained",
    "lost",
    "changed",
    "bytes",
    "rows_used",
    "rows_skipped",
    "can_read",
    "can_write",
    "can_execute",
    "unknown",
    "blocked",
];
/// Columns are made as wide as this many rows need.
const MEASURED_ROWS: usize = 200;
const WIDEST: usize = 80;
/// In points.
const LINE_HEIGHT: usize = 15;
const MOST_LINES: usize = 26;
const CHUNK_BYTES: usize = 1 << 18;

const XML: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
/// Cell styles 1 and 2 are the header's, and that of text which wraps.
const STYLES: &str = r#"<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><color rgb="FFFFFFFF"/><name val="Calibri"/></font></fonts><fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill><fill><patternFill patternType="solid"><fgColor rgb="FF26344D"/></patternFill></fill></fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/><xf numFmtId="0" fontId="1" fillId="2" borderId="0" xfId="0" applyFont="1" applyFill="1"/><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    List,
    /// Long texts wrap.
    Prose,
}

struct Tab {
    name: String,
    /// Its part of the archive.
    number: usize,
    /// The last cell of its table, as a column and a row.
    corner: (char, u64),
}

pub struct Workbook {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    pending: Vec<u8>,
    strings: Strings,
    tabs: Vec<Tab>,
    most_rows: u64,
}

impl Workbook {
    pub fn new(most_rows: u64) -> Self {
        let zip = ZipWriter::new(Cursor::default());
        Self { zip, pending: Vec::new(), strings: Strings::default(), tabs: Vec::new(), most_rows }
    }

    /// What does not fit goes on into `name 2` and so on. Gives the numbers of rows and of tabs.
    pub fn add(&mut self, name: &str, Sheet { header, mut rows }: Sheet, look: Look) -> io::Result<(u64, usize)> {
        let first: Vec<Row> = rows.by_ref().take(MEASURED_ROWS).collect();
        let columns = columns(&header, &first);
        let is_count: Vec<bool> = header.iter().map(|name| COUNTS.contains(name)).collect();
        let (mut rows, mut total, mut tabs) = (first.into_iter().chain(rows).peekable(), 0, 0);
        while tabs == 0 || rows.peek().is_some() {
            let (number, mut count) = (self.tabs.len() + 1, 0);
            self.start(&format!("xl/worksheets/sheet{number}.xml"))?;
            write!(
                self.pending,
                r#"<worksheet xmlns="{MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><sheetFormatPr defaultRowHeight="{LINE_HEIGHT}"/><cols>{columns}</cols><sheetData>"#
            )?;
            write!(self.pending, r#"<row r="1" ht="{}" customHeight="1">"#, LINE_HEIGHT + 3)?;
            self.cells(header.iter().map(|&name| (name, false)), r#"<c s="1""#)?;
            for row in rows.by_ref().take(self.most_rows as usize) {
                let cells = row.iter().map(|cell| &**cell).zip(is_count.iter().copied());
                count += 1;
                write!(self.pending, r#"<row r="{}""#, count + 1)?;
                // Not every program works out the height of wrapped text.
                if look == Look::Prose {
                    let lines = row.iter().map(|cell| cell.chars().count().div_ceil(WIDEST - 5)).max().unwrap_or(0);
                    write!(self.pending, r#" ht="{}" customHeight="1""#, lines.clamp(1, MOST_LINES) * LINE_HEIGHT + 3)?;
                }
                self.pending.push(b'>');
                self.cells(cells, if look == Look::Prose { r#"<c s="2""# } else { "<c" })?;
            }
            let (column, row) = (char::from(b'A' + header.len() as u8 - 1), count + 1);
            write!(
                self.pending,
                r#"</sheetData><autoFilter ref="A1:{column}{row}"/><pageSetup orientation="landscape" fitToHeight="0"/></worksheet>"#
            )?;
            (total, tabs) = (total + count, tabs + 1);
            let name = if tabs == 1 { name.to_owned() } else { format!("{name} {tabs}") };
            self.tabs.push(Tab { name, number, corner: (column, row) });
        }
        Ok((total, tabs))
    }

    /// Puts the tab that was added last before all others.
    pub fn lead_with_last(&mut self) {
        self.tabs.rotate_right(1);
    }

    /// And the end of their row.
    #[inline]
    fn cells<'a>(&mut self, cells: impl Iterator<Item = (&'a str, bool)>, start: &str) -> io::Result<()> {
        let (out, mut digits) = (&mut self.pending, NumBuffer::new());
        for (text, is_count) in cells {
            let (kind, value) = match text {
                "" => {
                    out.extend_from_slice(b"<c/>");
                    continue;
                }
                _ if is_count && text.bytes().all(|byte| byte.is_ascii_digit()) => ("><v>", text),
                _ => (r#" t="s"><v>"#, self.strings.intern(text).index().format_into(&mut digits)),
            };
            [start, kind, value, "</v></c>"].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
        }
        out.extend_from_slice(b"</row>");
        if out.len() > CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.pending.is_empty() {
            self.zip.write_all(&self.pending)?;
            self.pending.clear();
        }
        Ok(())
    }

    fn start(&mut self, part: &str) -> io::Result<()> {
        self.flush()?;
        self.zip.start_file(
            part,
            SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated).compression_level(Some(1)),
        )?;
        self.pending.write_all(XML.as_bytes())
    }

    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        self.start("xl/sharedStrings.xml")?;
        write!(self.pending, r#"<sst xmlns="{MAIN}">"#)?;
        for (_, text) in std::mem::take(&mut self.strings).iter() {
            let start = if text.trim().len() == text.len() { "<si><t>" } else { r#"<si><t xml:space="preserve">"# };
            let text = fitted(text);
            [start, &partial_escape(spelt_for_xml(&text)), "</t></si>"]
                .iter()
                .for_each(|part| self.pending.extend_from_slice(part.as_bytes()));
            if self.pending.len() > CHUNK_BYTES {
                self.flush()?;
            }
        }
        self.pending.write_all(b"</sst>")?;

        let each = |part: &dyn Fn(usize, &Tab) -> String| -> String {
            self.tabs.iter().enumerate().map(|(at, tab)| part(at, tab)).collect()
        };
        let sheets = each(&|_, Tab { name, number, .. }| {
            format!(r#"<sheet name="{name}" sheetId="{number}" r:id="sheet{number}"/>"#)
        });
        let filters = each(&|at, Tab { name, corner: (column, row), .. }| {
            format!(
                r#"<definedName name="_xlnm._FilterDatabase" localSheetId="{at}" hidden="1">'{name}'!$A$1:${column}${row}</definedName><definedName name="_xlnm.Print_Titles" localSheetId="{at}">'{name}'!$1:$1</definedName>"#
            )
        });
        let relation = |id: &str, kind: &str, target: &str| {
            format!(r#"<Relationship Id="{id}" Type="{RELATION}/{kind}" Target="{target}"/>"#)
        };
        let typed = |part: &str, kind: &str| {
            format!(r#"<Override PartName="/xl/{part}.xml" ContentType="{TYPE}.{kind}+xml"/>"#)
        };
        let mut relations = each(&|_, Tab { number, .. }| {
            relation(&format!("sheet{number}"), "worksheet", &format!("worksheets/sheet{number}.xml"))
        });
        let mut types = each(&|_, tab| typed(&format!("worksheets/sheet{}", tab.number), "worksheet"))
            + &typed("workbook", "sheet.main");
        for part in ["styles", "sharedStrings"] {
            relations += &relation(part, part, &format!("{part}.xml"));
            types += &typed(part, part);
        }
        let listing =
            |relations: &str| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{relations}</Relationships>"#);
        for (part, text) in [
            ("xl/styles.xml", format!(r#"<styleSheet xmlns="{MAIN}">{STYLES}</styleSheet>"#)),
            (
                "xl/workbook.xml",
                format!(
                    r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATION}"><bookViews><workbookView/></bookViews><sheets>{sheets}</sheets><definedNames>{filters}</definedNames></workbook>"#
                ),
            ),
            ("xl/_rels/workbook.xml.rels", listing(&relations)),
            ("_rels/.rels", listing(&relation("book", "officeDocument", "xl/workbook.xml"))),
            (
                "[Content_Types].xml",
                format!(
                    r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{types}</Types>"#
                ),
            ),
        ] {
            self.start(part)?;
            self.pending.write_all(text.as_bytes())?;
        }
        self.flush()?;
        Ok(self.zip.finish()?.into_inner())
    }
}

fn columns(header: &[&str], rows: &[Row]) -> String {
    let column = |(at, name): (usize, &&str)| {
        let longest = rows.iter().filter_map(|row| row.get(at)).map(|cell| cell.chars().count()).max();
        // The header shares its cell with the filter's button.
        let width = longest.unwrap_or(0).max(name.len() + 2).min(WIDEST) + 3;
        format!(r#"<col min="{0}" max="{0}" width="{width}" customWidth="1"/>"#, at + 1)
    };
    header.iter().enumerate().map(column).collect()
}

fn fitted(text: &str) -> Cow<'_, str> {
    const NOTICE: &str = "… [too long for a cell: review.html has all of it]";
    if text.len() <= LONGEST_TEXT || text.encode_utf16().count() <= LONGEST_TEXT {
        return text.into();
    }
    format!("{}{NOTICE}", &text[..text.floor_char_boundary(LONGEST_TEXT - NOTICE.len())]).into()
}

/// XML cannot hold control characters, so a workbook spells them `_x0007_`, and must then spell such text otherwise.
fn spelt_for_xml(text: &str) -> Cow<'_, str> {
    let is_barred =
        |char: char| (char < ' ' && char != '\n' && char != '\t') || matches!(char, '\u{fffe}' | '\u{ffff}');
    let looks_spelt = |rest: &str| matches!(rest.as_bytes(), [b'_', b'x', a, b, c, d, b'_', ..] if [a, b, c, d].iter().all(|it| it.is_ascii_hexdigit()));
    let is_special = |&(at, char): &(usize, char)| is_barred(char) || (char == '_' && looks_spelt(&text[at..]));
    if !text.char_indices().any(|it| is_special(&it)) {
        return text.into();
    }
    text.char_indices()
        .map(|it| if is_special(&it) { format!("_x{:04X}_", u32::from(it.1)) } else { it.1.to_string() })
        .collect()
}

#[cfg(test)]
mod tests {
    use calamine::{Data, Reader, Xlsx};

    use super::*;

    fn written(rows: &[[&'static str; 2]], most_rows: u64) -> Xlsx<Cursor<Vec<u8>>> {
        let mut book = Workbook::new(most_rows);
        let sheet = Sheet::new(&["name", "people"], rows.iter().map(|row| row.map(Cow::from).to_vec()));
        assert_eq!(book.add("Access", sheet, Look::List).unwrap().0, rows.len() as u64);
        Xlsx::new(Cursor::new(book.finish().unwrap())).unwrap()
    }

    #[test]
    fn names_stay_text_and_counts_are_numbers() {
        let names = ["=1+1", "007", "1e5", "2026-01-02", " a<b>&c ", "tab\u{7}_x0041_", "顧客"];
        let mut book = written(&names.map(|name| [name, "12"]), MOST_ROWS);
        let cells = book.worksheet_range("Access").unwrap();
        let rows: Vec<_> = cells.rows().skip(1).map(<[Data]>::to_vec).collect();
        assert_eq!(rows, names.map(|name| vec![Data::String(name.to_owned()), Data::Float(12.0)]));
    }

    #[test]
    fn rows_past_the_limit_go_on_in_further_sheets() {
        let mut book = written(&["a", "b", "c", "d", "e"].map(|name| [name, ""]), 2);
        assert_eq!(book.sheet_names(), ["Access", "Access 2", "Access 3"]);
        let firsts = book
            .worksheets()
            .into_iter()
            .flat_map(|(_, cells)| cells.rows().map(|row| row[0].to_string()).collect::<Vec<_>>());
        assert_eq!(firsts.collect::<Vec<_>>(), ["name", "a", "b", "name", "c", "d", "name", "e"]);
    }

    #[test]
    fn a_text_too_long_for_a_cell_says_so() {
        let long = "é".repeat(40_000);
        assert!(fitted(&long).ends_with("has all of it]") && fitted(&long).encode_utf16().count() <= LONGEST_TEXT);
    }
}

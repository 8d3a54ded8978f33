//! Parquet, a column at a time. A list becomes `a, b`, and a struct or map `{key -> value}`, as Spark prints them.

use std::{fmt::Write, sync::Arc};

use bytes::Bytes;
use jiff::Timestamp;
use parquet::{
    basic::{Compression, ConvertedType},
    column::{
        page::PageReader,
        reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    },
    data_type::DataType,
    errors::ParquetError,
    file::{
        metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader},
        serialized_reader::SerializedPageReader,
    },
    schema::types::ColumnDescPtr,
};

use super::parquet_pages::Pages;
use crate::{
    error::{EXPORT_AGAIN, Fault},
    limits,
    table::{Batch, Table},
};

const ROWS_AT_ONCE: usize = 2048;

pub struct Parquet {
    bytes: Arc<Bytes>,
    metadata: ParquetMetaData,
    /// The leaves of each outermost field, in the current row group.
    fields: Vec<Vec<Leaf>>,
    next_group: usize,
    left_in_group: usize,
    rows_read: u32,
    unpacked: u64,
    has_header: bool,
}

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        Self::new(
            format!("The Parquet file is damaged ({}).", error.to_string().chars().take(200).collect::<String>()),
            EXPORT_AGAIN,
        )
    }
}

fn damaged(what: &str) -> Fault {
    ParquetError::General(what.to_owned()).into()
}

impl Parquet {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Fault> {
        if bytes.len() < 12 || !bytes.ends_with(b"PAR1") {
            return Err(Fault::truncated("its Parquet footer is missing"));
        }
        let bytes = Arc::new(Bytes::from(bytes));
        let metadata = ParquetMetaDataReader::new().parse_and_finish(&*bytes)?;
        if metadata.file_metadata().schema_descr().num_columns() > limits::COLUMNS {
            return Err(Fault::too_wide());
        }
        Ok(Self {
            bytes,
            metadata,
            fields: Vec::new(),
            next_group: 0,
            left_in_group: 0,
            rows_read: 0,
            unpacked: 0,
            has_header: false,
        })
    }

    fn open_group(&mut self) -> Result<(), Fault> {
        let group = self.metadata.row_group(self.next_group);
        let schema = self.metadata.file_metadata().schema_descr();
        self.left_in_group = usize::try_from(group.num_rows()).map_err(|_| damaged("a negative number of rows"))?;
        self.fields = schema.root_schema().get_fields().iter().map(|_| Vec::new()).collect();
        for (at, chunk) in group.columns().iter().enumerate() {
            let reader = get_column_reader(chunk.column_descr_ptr(), self.pages(chunk)?);
            let leaf = Leaf { reader, column: chunk.column_descr_ptr(), values: Batch::default() };
            self.fields[schema.get_column_root_idx(at)].push(leaf);
        }
        self.next_group += 1;
        Ok(())
    }

    fn pages(&self, chunk: &ColumnChunkMetaData) -> Result<Box<dyn PageReader>, Fault> {
        if chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset()) < 0 || chunk.compressed_size() < 0 {
            return Err(damaged("a negative offset"));
        }
        let has_levels = chunk.column_descr().max_def_level() > 0;
        let is_text = chunk.column_type() == parquet::basic::Type::BYTE_ARRAY;
        let open = |chunk, is_zstd| {
            let reader = SerializedPageReader::new(self.bytes.clone(), chunk, self.left_in_group, None);
            reader.map(|reader| Pages { reader, is_zstd, has_levels, is_text })
        };
        match chunk.compression() {
            Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::GZIP(_) => Ok(Box::new(open(chunk, false)?)),
            Compression::ZSTD(_) => {
                let raw = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
                Ok(Box::new(open(&raw, true)?))
            }
            _ => Err(Fault::new("Its Parquet compression is not Snappy, gzip or zstd.", "Write it with one of those.")),
        }
    }
}

impl Table for Parquet {
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        batch.clear();
        if !std::mem::replace(&mut self.has_header, true) {
            let fields = self.metadata.file_metadata().schema_descr().root_schema().get_fields();
            fields.iter().for_each(|field| batch.push(field.name()));
            batch.end_row(0);
        }
        while self.left_in_group == 0 && self.next_group < self.metadata.num_row_groups() {
            self.open_group()?;
        }
        let count = self.left_in_group.min(ROWS_AT_ONCE);
        self.left_in_group -= count;
        for leaf in self.fields.iter_mut().flatten().filter(|_| count > 0) {
            leaf.read(count)?;
            self.unpacked += (leaf.values.text.len() + count) as u64;
            if self.unpacked > limits::FILE_BYTES {
                return Err(Fault::too_large("What it unpacks to", limits::FILE_BYTES));
            }
        }
        for row in 0..count {
            for leaves in &self.fields {
                let start = batch.text.len() as u32;
                write_cell(leaves, row, &mut batch.text);
                batch.cells.push((start, batch.text.len() as u32));
            }
            self.rows_read = self.rows_read.saturating_add(1);
            batch.end_row(self.rows_read);
        }
        Ok(!batch.rows.is_empty())
    }
}

fn write_cell(leaves: &[Leaf], row: usize, out: &mut String) {
    let mut entry =
        |first: bool, key: &str, value: &str| out.extend([if first { "{" } else { ", " }, key, " -> ", value]);
    match leaves {
        [only] if only.column.max_rep_level() > 0 || only.column.path().parts().len() == 1 => {
            for (at, value) in only.values.row(row).cells().enumerate() {
                out.extend([if at == 0 { "" } else { ", " }, value]);
            }
            return;
        }
        [keys, values] if keys.column.name() == "key" && keys.column.max_rep_level() > 0 => {
            let pairs = keys.values.row(row).cells().zip(values.values.row(row).cells());
            pairs.enumerate().for_each(|(at, (key, value))| entry(at == 0, key, value));
        }
        _ => (0..).zip(leaves).for_each(|(at, leaf)| entry(at == 0, leaf.column.name(), leaf.values.row(row).cell(0))),
    }
    out.push('}');
}

struct Leaf {
    reader: ColumnReader,
    column: ColumnDescPtr,
    /// For each row, its one value, or those of its list.
    values: Batch,
}

impl Leaf {
    fn read(&mut self, rows: usize) -> Result<(), Fault> {
        let (column, values) = (&self.column, &mut self.values);
        let time =
            |seconds: i64, out: &mut String| write!(out, "{}", Timestamp::from_second(seconds).unwrap_or_default());
        let is_date = column.converted_type() == ConvertedType::DATE;
        match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(reader) => {
                read(reader, column, rows, values, |value, out| out.write_str(&String::from_utf8_lossy(value.data())))
            }
            ColumnReader::Int32ColumnReader(reader) if is_date => {
                read(reader, column, rows, values, |&days, out| time(i64::from(days) * 86_400, out))
            }
            ColumnReader::Int96ColumnReader(reader) => {
                read(reader, column, rows, values, |it, out| time(it.to_seconds(), out))
            }
            ColumnReader::BoolColumnReader(reader) => read(reader, column, rows, values, |it, out| write!(out, "{it}")),
            ColumnReader::Int32ColumnReader(reader) => {
                read(reader, column, rows, values, |it, out| write!(out, "{it}"))
            }
            // A timestamp stays a count since 1970, whose length shows its unit.
            ColumnReader::Int64ColumnReader(reader) => {
                read(reader, column, rows, values, |it, out| write!(out, "{it}"))
            }
            ColumnReader::FloatColumnReader(reader) => {
                read(reader, column, rows, values, |it, out| write!(out, "{it}"))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                read(reader, column, rows, values, |it, out| write!(out, "{it}"))
            }
            // Decimals and UUIDs, which no recipe reads.
            ColumnReader::FixedLenByteArrayColumnReader(_) => {
                values.clear();
                (0..rows).for_each(|_| values.end_row(0));
                Ok(())
            }
        }
    }
}

fn read<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescPtr,
    rows: usize,
    out: &mut Batch,
    print: impl Fn(&T::T, &mut String) -> std::fmt::Result,
) -> Result<(), Fault> {
    let (mut defined, mut repeated, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (_, _, levels) = reader.read_records(rows, Some(&mut defined), Some(&mut repeated), &mut values)?;
    out.clear();
    let mut values = values.iter();
    for at in 0..levels {
        let start = out.text.len() as u32;
        if defined.get(at).is_none_or(|&level| level == column.max_def_level()) {
            let value = values.next().ok_or_else(|| damaged("too few values"))?;
            print(value, &mut out.text).map_err(|_| damaged("a value that cannot be printed"))?;
        }
        if out.text.len() as u64 > limits::DOCUMENT_BYTES {
            return Err(Fault::too_large("A column of these rows", limits::DOCUMENT_BYTES));
        }
        out.cells.push((start, out.text.len() as u32));
        if repeated.get(at + 1).is_none_or(|&level| level == 0) {
            out.end_row(0);
        }
    }
    if out.rows.len() == rows { Ok(()) } else { Err(damaged("too few rows")) }
}

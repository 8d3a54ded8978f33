-- The baseline: load an estate's nine files into DuckDB, and prepare them for queries.
-- It answers only "which user can read which table" (UC-4, UC-10, UC-11, UC-15, UC-21 to UC-24, UC-34, UC-36).
CREATE TABLE users AS FROM 'users.csv';
CREATE TABLE members AS FROM 'group_members.csv';
CREATE TABLE catalogs AS FROM 'catalogs.csv';
CREATE TABLE schemata AS FROM 'schemata.csv';
CREATE TABLE tbls AS FROM 'tables.csv';
CREATE TABLE cols AS FROM 'columns.csv';
CREATE TABLE cp AS FROM 'catalog_privileges.csv';
CREATE TABLE sp AS FROM 'schema_privileges.csv';
CREATE TABLE tp AS FROM 'table_privileges.csv';

CREATE TABLE acts_as AS
WITH RECURSIVE up(usr, who) AS (
    SELECT userName, userName FROM users
    UNION
    SELECT usr, group_name FROM up JOIN members ON member_name = who
)
SELECT * FROM up UNION ALL SELECT userName, 'account users' FROM users;

CREATE TABLE catalog_gate AS
SELECT grantee who, catalog_name c FROM cp WHERE privilege_type IN ('USE_CATALOG', 'ALL_PRIVILEGES')
UNION SELECT catalog_owner, catalog_name FROM catalogs;

CREATE TABLE schema_gate AS
SELECT grantee who, catalog_name c, schema_name s FROM sp WHERE privilege_type IN ('USE_SCHEMA', 'ALL_PRIVILEGES')
UNION SELECT grantee, catalog_name, schema_name FROM cp JOIN schemata USING (catalog_name)
      WHERE privilege_type IN ('USE_SCHEMA', 'ALL_PRIVILEGES')
UNION SELECT schema_owner, catalog_name, schema_name FROM schemata;

CREATE TABLE can_select AS
SELECT grantee who, table_catalog c, table_schema s, table_name t FROM tp
      WHERE privilege_type IN ('SELECT', 'ALL_PRIVILEGES')
UNION SELECT grantee, table_catalog, table_schema, table_name
      FROM sp JOIN tbls ON catalog_name = table_catalog AND schema_name = table_schema
      WHERE privilege_type IN ('SELECT', 'ALL_PRIVILEGES')
UNION SELECT grantee, table_catalog, table_schema, table_name FROM cp JOIN tbls ON catalog_name = table_catalog
      WHERE privilege_type IN ('SELECT', 'ALL_PRIVILEGES')
UNION SELECT table_owner, table_catalog, table_schema, table_name FROM tbls
ORDER BY c, s, t;

CREATE MACRO who_can(cat, sch, tab) AS TABLE
SELECT usr FROM acts_as JOIN can_select USING (who) WHERE c = cat AND s = sch AND t = tab
INTERSECT SELECT usr FROM acts_as JOIN schema_gate USING (who) WHERE c = cat AND s = sch
INTERSECT SELECT usr FROM acts_as JOIN catalog_gate USING (who) WHERE c = cat;

CREATE MACRO what_can(name) AS TABLE
WITH me AS (SELECT who FROM acts_as WHERE usr = name)
SELECT DISTINCT c, s, t FROM can_select
SEMI JOIN (FROM schema_gate WHERE who IN (FROM me)) USING (c, s)
SEMI JOIN (FROM catalog_gate WHERE who IN (FROM me)) USING (c)
WHERE who IN (FROM me);

CREATE MACRO find_column(part) AS TABLE
SELECT table_catalog, table_schema, table_name, column_name FROM cols
WHERE contains(lower(column_name), part) ORDER BY ALL LIMIT 50;

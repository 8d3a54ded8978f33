CREATE OR REPLACE FUNCTION silver.can_see_pii() RETURN true;

from django.db import migrations

FORWARD = """
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'rows of % cannot be changed', TG_TABLE_NAME USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER versions_are_immutable BEFORE UPDATE ON workflows_version
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- Erasing a job's content empties `data`; who did what, and when, stays.
CREATE TRIGGER events_are_append_only BEFORE UPDATE ON jobs_event
    FOR EACH ROW WHEN (
        NEW.data::text <> '{}'
        OR (NEW.id, NEW.job_id, NEW.type, NEW.actor, NEW.created_at)
            <> (OLD.id, OLD.job_id, OLD.type, OLD.actor, OLD.created_at))
    EXECUTE FUNCTION refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [migrations.RunSQL(FORWARD, "DROP FUNCTION refuse_change CASCADE")]

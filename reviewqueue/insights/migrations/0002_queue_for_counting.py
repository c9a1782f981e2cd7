from django.db import migrations

# In the database, so that it costs a job no round trip and no way of adding rows can go uncounted.
FORWARD = """
CREATE FUNCTION queue_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO insights_uncounted (attempt_id) VALUES (NEW.id);
    RETURN NULL;
END $$;

CREATE FUNCTION queue_decision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO insights_uncounted (event_id) VALUES (NEW.id);
    RETURN NULL;
END $$;

CREATE TRIGGER attempts_are_counted AFTER INSERT ON jobs_attempt
    FOR EACH ROW EXECUTE FUNCTION queue_attempt();

CREATE TRIGGER decisions_are_counted AFTER INSERT ON jobs_event
    FOR EACH ROW WHEN (NEW.type IN ('approved', 'rejected', 'confirmed')) EXECUTE FUNCTION queue_decision();
"""


class Migration(migrations.Migration):
    dependencies = [("insights", "0001_initial")]
    operations = [migrations.RunSQL(FORWARD, "DROP FUNCTION queue_attempt, queue_decision CASCADE")]
